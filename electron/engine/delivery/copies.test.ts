import fs, { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { contentsOf, notesPlugin, stepsOf } from "../../testing/delivery.ts";
import { writeFiles } from "../../testing/scratch.ts";
import {
  install,
  refusal,
  scratchWorkspace,
  skillFolder,
  skillText,
} from "../../testing/workspace.ts";
import { removeExtensions } from "../api/decisions/remove.ts";
import { disableExtensions } from "../api/disable.ts";
import { runChecks } from "../api/doctor/table.ts";
import { withLock } from "../base/files/lock.ts";
import { onNotice } from "../base/notices.ts";
import { Runtime } from "../runtime/runtime.ts";
import { deliveriesPath } from "../state/deliveries-path.ts";
import { ledgerPath } from "../state/ledger.ts";
import { readTrash } from "../state/workspace/trash.ts";
import { applyWork } from "./apply.ts";
import { deliveryFaults } from "./faults.ts";
import { planDelivery, prepareWork } from "./plan.ts";
import { linkAgent, syncDeliveries, syncIfLinked, unlinkAgent } from "./sync.ts";

const TIDY = ".claude/skills/tidy";

async function linked() {
  const workspace = scratchWorkspace();
  await install(workspace, skillFolder("tidy"));
  await linkAgent(workspace, "claude");
  return { workspace, copy: join(workspace.root, TIDY) };
}

const textAt = (...path: string[]) => readFileSync(join(...path), "utf8");

/** Runs `instead` before each rename whose target ends in `ending`. */
function beforeRename(ending: string, instead: (from: string) => void) {
  const rename = fs.renameSync;
  const spy = vi.spyOn(fs, "renameSync").mockImplementation((from, to) => {
    if (String(to).endsWith(ending)) {
      instead(String(from));
    }
    rename(from, to);
  });
  onTestFinished(() => spy.mockRestore());
  return spy;
}

const held = () => Object.assign(new Error("held"), { code: "EPERM", syscall: "rename" });

test("nothing is written before a link, or by a plan", async () => {
  const workspace = scratchWorkspace();
  await install(workspace, skillFolder("tidy"));
  const home = contentsOf(workspace.home);
  expect((await syncDeliveries(workspace)).steps).toEqual([]);
  expect(await syncIfLinked(workspace)).toBeUndefined();
  const plan = await planDelivery(workspace, { link: ["claude"] });
  expect(contentsOf(workspace.root)).toEqual({});
  expect(contentsOf(workspace.home)).toEqual(home);
  expect(await linkAgent(workspace, "claude")).toEqual(plan);
});

test("enable delivers, and disable, remove and drift withdraw", async () => {
  const { workspace, copy } = await linked();
  await install(workspace, skillFolder("sort"));
  await install(workspace, skillFolder("wrap"));
  expect(textAt(copy, "SKILL.md")).toBe(skillText("tidy"));
  await disableExtensions(workspace, ["tidy"]);
  await removeExtensions(workspace, ["sort"]);
  expect(readdirSync(join(copy, ".."))).toEqual(["wrap"]);

  writeFiles(workspace.root, { ".codeagent/skills/wrap/SKILL.md": skillText("wrap", "Other.") });
  expect(await deliveryFaults(workspace)).toMatchObject([{ code: "delivery-stale" }]);
  expect((await syncIfLinked(workspace))?.omissions).toMatchObject([{ extension: "skill:wrap" }]);
  expect(existsSync(join(copy, ".."))).toBe(false);
});

test("a gateway's watcher withdraws what drifts", async () => {
  const { workspace, copy } = await linked();
  const onChange = vi.fn();
  const runtime = new Runtime(workspace, { syncsDeliveries: true, onChange });
  await vi.waitFor(() => expect(onChange).toHaveBeenCalled(), 5000);
  writeFiles(workspace.root, { ".codeagent/skills/tidy/extra.md": "" });
  await vi.waitFor(() => expect(existsSync(copy)).toBe(false), 5000);
  await runtime.close();
});

test.skipIf(process.platform === "win32")(
  "a script stays executable, and is repaired if not",
  async () => {
    const { workspace } = await linked();
    const source = skillFolder("run", { "run.sh": "" });
    chmodSync(join(source, "run.sh"), 0o755);
    await install(workspace, source);
    const script = join(workspace.root, ".claude/skills/run/run.sh");
    expect(statSync(script).mode & 0o100).toBe(0o100);
    chmodSync(script, 0o644);
    await syncDeliveries(workspace);
    expect(statSync(script).mode & 0o100).toBe(0o100);
  },
);

test("a file named .git is not delivered", async () => {
  const { workspace } = await linked();
  await install(workspace, skillFolder("deep", { "docs/.git": "gitdir: x", "docs/a.md": "" }));
  expect(readdirSync(join(workspace.root, ".claude/skills/deep/docs"))).toEqual(["a.md"]);
});

test("the shared folder holds the union until its last agent is unlinked", async () => {
  const workspace = scratchWorkspace();
  const names = () => readdirSync(join(workspace.root, ".agents/skills"));
  await install(workspace, notesPlugin());
  await install(workspace, skillFolder("tidy"));
  await linkAgent(workspace, "codex", { builtIn: true });
  await linkAgent(workspace, "gemini");
  expect(names().length).toBeGreaterThan(1);
  await unlinkAgent(workspace, "codex");
  expect(names()).toEqual(["tidy"]);
  await linkAgent(workspace, "cursor", { builtIn: true });
  expect(names().length).toBeGreaterThan(1);
  await unlinkAgent(workspace, "cursor");
  await unlinkAgent(workspace, "gemini");
  expect(contentsOf(workspace.root)).toEqual({});
});

test("a hand-written skill is a conflict even with the same bytes, and the rest is done", async () => {
  const { workspace } = await linked();
  const notices: string[] = [];
  onNotice(({ code }) => notices.push(code));
  writeFiles(workspace.root, { ".claude/skills/mine/SKILL.md": skillText("mine") });
  await install(workspace, skillFolder("mine"));
  expect(notices).toEqual(["delivery-conflict"]);
  await install(workspace, skillFolder("sort"));
  expect(stepsOf(await syncDeliveries(workspace))).toEqual(["conflict .claude/skills/mine"]);
  expect(readdirSync(join(workspace.root, ".claude/skills"))).toEqual(["mine", "sort", "tidy"]);
  await unlinkAgent(workspace, "claude");
  expect(readdirSync(join(workspace.root, ".claude/skills"))).toEqual(["mine"]);
});

test("a lone skill keeps its name against a plugin's until it goes", async () => {
  const workspace = scratchWorkspace();
  await linkAgent(workspace, "cursor");
  const file = join(workspace.root, ".agents/skills/notes-tidy/SKILL.md");
  await install(workspace, skillFolder("notes-tidy"));
  await install(workspace, notesPlugin());
  expect((await planDelivery(workspace)).steps).toMatchObject([
    { action: "conflict", extension: "plugin:notes" },
  ]);
  expect(textAt(file)).toBe(skillText("notes-tidy"));
  await disableExtensions(workspace, ["notes-tidy"]);
  expect(textAt(workspace.root, ".cursor/skills/notes-tidy/SKILL.md")).toContain("Group by area.");
});

test.each(["SKILL.md", "notes/SKILL.md"])(
  "an edit to %s is reported, and kept on repair",
  async (path) => {
    const { workspace, copy } = await linked();
    writeFiles(copy, { [path]: "Mine." });
    expect(await deliveryFaults(workspace)).toMatchObject([
      { code: "delivery-edited", path: TIDY },
    ]);
    expect(await runChecks(workspace)).toContainEqual(
      expect.objectContaining({ id: `delivery/${TIDY}`, status: "failed" }),
    );
    await syncDeliveries(workspace);
    expect(Object.values(contentsOf(copy)).filter(Boolean)).toEqual([skillText("tidy")]);
    expect(readTrash(workspace).map(({ files }) => textAt(files, path))).toEqual(["Mine."]);
  },
);

test("an edit made after the plan is kept too, and a late namesake is left alone", async () => {
  const { workspace, copy } = await linked();
  const work = await prepareWork(workspace, { unlink: ["claude"], link: ["cursor"] });
  writeFiles(copy, { "SKILL.md": "Late." });
  writeFiles(workspace.root, { ".agents/skills/tidy/SKILL.md": "Mine." });
  await withLock(workspace.home, (lock) => applyWork(workspace, work, lock));
  expect(readTrash(workspace).map(({ files }) => textAt(files, "SKILL.md"))).toEqual(["Late."]);
  await unlinkAgent(workspace, "cursor");
  expect(textAt(workspace.root, ".agents/skills/tidy/SKILL.md")).toBe("Mine.");
});

test("a deleted copy is reported and put back", async () => {
  const { workspace, copy } = await linked();
  rmSync(copy, { recursive: true });
  expect(await deliveryFaults(workspace)).toMatchObject([{ code: "delivery-missing" }]);
  expect(stepsOf(await syncDeliveries(workspace))).toEqual([`repair ${TIDY}`]);
  expect(await deliveryFaults(workspace)).toEqual([]);
});

test("a held rename is retried; if it always fails the old copy stays, with no debris", async () => {
  const { workspace, copy } = await linked();
  let failures = Number.POSITIVE_INFINITY;
  beforeRename(join("skills", "tidy"), (from) => {
    if (from.includes(".staging-") && failures-- > 0) {
      throw held();
    }
  });
  writeFiles(copy, { "SKILL.md": "Mine." });
  expect(stepsOf(await syncDeliveries(workspace))).toEqual([`conflict ${TIDY}`]);
  expect(readdirSync(join(copy, ".."))).toEqual(["tidy"]);
  expect(textAt(copy, "SKILL.md")).toBe("Mine.");
  failures = 2;
  expect(stepsOf(await syncDeliveries(workspace))).toEqual([`repair ${TIDY}`]);
});

test.each(["marketplace.json", ".mcp.json", "settings.local.json"])(
  "a crash before %s is written leaves nothing unowned",
  async (ending) => {
    const workspace = scratchWorkspace();
    await install(workspace, notesPlugin());
    const spy = beforeRename(ending, () => {
      throw new Error("Crashed.");
    });
    await expect(linkAgent(workspace, "claude")).rejects.toThrow("Crashed.");
    spy.mockRestore();
    const { steps } = await planDelivery(workspace);
    expect(new Set(steps.map(({ action }) => action))).toEqual(new Set(["write"]));
    await unlinkAgent(workspace, "claude");
    expect(contentsOf(workspace.root)).toEqual({});
  },
);

test.each([ledgerPath, deliveriesPath])("unreadable state changes nothing (%#)", async (pathOf) => {
  const { workspace } = await linked();
  const before = contentsOf(workspace.root);
  fs.writeFileSync(pathOf(workspace), "{");
  expect((await refusal(unlinkAgent(workspace, "claude"))).code).toBe("state-unreadable");
  expect(contentsOf(workspace.root)).toEqual(before);
  expect(textAt(pathOf(workspace))).toBe("{");
});

test("what is in place is neither parsed nor recorded again", async () => {
  const { workspace } = await linked();
  const { ino } = statSync(deliveriesPath(workspace));
  rmSync(join(workspace.home, "store"), { recursive: true });
  expect(await syncDeliveries(workspace)).toMatchObject({ steps: [], omissions: [] });
  expect(statSync(deliveriesPath(workspace)).ino).toBe(ino);
});
