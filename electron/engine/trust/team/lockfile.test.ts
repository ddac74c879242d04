import {
  chmodSync,
  cpSync,
  existsSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { hintText } from "../../../../shared/hint.ts";
import { LOCKFILE } from "../../../../shared/team.ts";
import { writeCortex } from "../../../testing/cortex.ts";
import { startGitHub } from "../../../testing/github/server.ts";
import { scratchFolder, writeFiles } from "../../../testing/scratch.ts";
import { IS_POSIX } from "../../../testing/systems.ts";
import {
  install,
  open,
  refusal,
  scratchWorkspace,
  skillFolder,
  skillText,
  statuses,
} from "../../../testing/workspace.ts";
import { newAccess } from "../../api/access.ts";
import { enableExtensions } from "../../api/decisions/enable.ts";
import { importPackage } from "../../api/decisions/import.ts";
import { removeExtensions } from "../../api/decisions/remove.ts";
import { applyUpdate } from "../../api/decisions/update.ts";
import { disableExtensions } from "../../api/disable.ts";
import { installFromLockfile } from "../../api/install-locked.ts";
import { writeLockfile } from "../../api/lock.ts";
import { recoverFromTrash } from "../../api/trash.ts";
import { reviewUpdate } from "../../api/updates/review-update.ts";
import { verifyWorkspace } from "../../api/verify.ts";
import { onNotice } from "../../base/notices.ts";
import { openWorkspace, type Workspace } from "../../base/workspace.ts";
import { openFromSource } from "../../formats/package.ts";
import { openSource } from "../../sources/open.ts";
import { readLedger } from "../../state/ledger.ts";
import { SlotIndex } from "../find.ts";

const lockText = (workspace: Workspace) => readFileSync(join(workspace.root, LOCKFILE), "utf8");
const entries = (workspace: Workspace) => JSON.parse(lockText(workspace)).extensions;
const skillPath = (workspace: Workspace, path: string) =>
  join(workspace.root, ".codeagent/skills", path);

function edit(workspace: Workspace, id: string) {
  writeFileSync(skillPath(workspace, `${id}/SKILL.md`), skillText(id, "Edited."));
}

/** Another machine, with these paths of the project and a home of its own. */
function teammate(of: Workspace, paths = [LOCKFILE]) {
  const root = scratchFolder();
  for (const path of paths) {
    cpSync(join(of.root, path), join(root, path), { recursive: true });
  }
  vi.stubEnv("PLUGSEAL_HOME", join(scratchFolder(), "home"));
  return openWorkspace(root);
}

async function lockedWith(...ids: string[]) {
  const workspace = scratchWorkspace();
  for (const id of ids) {
    await install(workspace, skillFolder(id));
  }
  await writeLockfile(workspace);
  return workspace;
}

async function vendored(id: string) {
  const workspace = scratchWorkspace();
  const folder = writeFiles(join(workspace.root, "vendor", id), { "SKILL.md": skillText(id) });
  await install(workspace, folder);
  await writeLockfile(workspace);
  return workspace;
}

async function faults(workspace: Workspace) {
  return (await verifyWorkspace(workspace)).faults.map(({ id, code }) => `${id} ${code}`);
}

describe("lock", () => {
  it("writes the same text on any machine, in any order", async () => {
    const one = await lockedWith("b", "a");
    expect(lockText(one)).toBe(lockText(await lockedWith("a", "b")));
    expect(Object.keys(entries(one))).toEqual(["skill:a", "skill:b"]);
    expect(await writeLockfile(one)).toMatchObject({
      added: [],
      changed: [],
      withoutOrigin: ["skill:a", "skill:b"],
    });
  });

  it.each([
    ["changed", (workspace: Workspace) => edit(workspace, "a")],
    ["missing", (workspace: Workspace) => rmSync(skillPath(workspace, "a"), { recursive: true })],
    ["invalid", (workspace: Workspace) => rmSync(skillPath(workspace, "a/SKILL.md"))],
  ])("refuses while one is %s", async (status, spoil) => {
    const workspace = await lockedWith("a");
    const before = lockText(workspace);
    spoil(workspace);
    expect((await refusal(writeLockfile(workspace))).message).toContain(`a is ${status}`);
    expect(lockText(workspace)).toBe(before);
  });

  it("follows imports, approvals, updates and removals, and never drift", async () => {
    const workspace = await lockedWith("a", "b");
    const before = entries(workspace);
    edit(workspace, "a");
    await disableExtensions(workspace, ["a"]);
    await importPackage(workspace, await open(skillFolder("c")));
    await removeExtensions(workspace, ["B"]);
    expect(entries(workspace)).toEqual({
      "skill:a": before["skill:a"],
      "skill:c": expect.anything(),
    });
    await recoverFromTrash(workspace, "b");
    expect(entries(workspace)["skill:b"]).toEqual(before["skill:b"]);

    const { digest } = (await open(skillPath(workspace, "a"))).snapshot;
    await enableExtensions(workspace, [{ name: "a", digest, boundaries: [], publishers: [] }]);
    expect(entries(workspace)["skill:a"].digest).toBe(digest);

    const ledger = readLedger(workspace);
    const newer = await open(skillFolder("b", { "more.md": "More." }));
    const slot = new SlotIndex(workspace, ledger).require("b");
    const consent = { digest: newer.snapshot.digest, boundaries: [], publishers: [] };
    await applyUpdate(workspace, await reviewUpdate(workspace, ledger, slot, newer), {
      consent,
      replaceEdits: false,
    });
    expect(entries(workspace)["skill:b"].digest).toBe(consent.digest);
  });

  it("keeps a teammate's entries and origins", async () => {
    const lead = await vendored("a");
    await install(lead, skillFolder("b"));
    const other = teammate(lead, [LOCKFILE, ".codeagent/skills/a"]);
    await install(other, skillFolder("c"));
    expect(await writeLockfile(other)).toMatchObject({ changed: [], notInstalled: ["skill:b"] });
    expect(entries(other)).toEqual({ ...entries(lead), "skill:c": expect.anything() });
    expect(entries(other)["skill:a"].origin).toEqual({ type: "path", path: "vendor/a" });
  });
});

describe("a lockfile that cannot be used", () => {
  it.each<[string, (text: string) => string, string]>([
    [
      "conflict markers",
      (text) => text.replace('    "skill:a', "<<<<<<< HEAD\r\n$&"),
      ":4: It has merge-conflict",
    ],
    ["bad JSON", (text) => text.replace('"skill",', '"skill"'), `${LOCKFILE}:6`],
    ["a newer version", (text) => text.replace(": 1,", ": 3,"), ":2: version: It has version 3"],
    ["a path as an id", (text) => text.replace("skill:a", "skill:a/../../b"), ":4: "],
    ["a hidden id", (text) => text.replace("skill:a", "skill:.git"), ":4: "],
    ["a short digest", (text) => text.replace(/[0-9a-f]{64}/, "abc"), ":6: "],
    ["a format in capitals", (text) => text.replace(`"skill",`, `"SKILL",`), `"SKILL" is not`],
    ["a version as text", (text) => text.replace(": 1,", `: "1",`), `version: "1" is not allowed`],
    ["a list of entries", () => `{"version": 1, "extensions": []}`, "It is not a JSON object"],
    ["an unknown field", (text) => text.replace('"format"', '"enabled": true, $&'), "enabled"],
  ])("is refused with the line for %s", async (_, spoil, expected) => {
    const workspace = await lockedWith("a");
    const text = spoil(lockText(workspace));
    writeFileSync(join(workspace.root, LOCKFILE), text);
    for (const act of [
      writeLockfile,
      verifyWorkspace,
      () => installFromLockfile(workspace, newAccess()),
    ]) {
      expect((await refusal(act(workspace))).message).toContain(expected);
    }
    const notice = vi.fn();
    onNotice(notice);
    await install(workspace, skillFolder("b"));
    expect(notice.mock.calls[0]?.[0].message).toContain(expected);
    expect(lockText(workspace)).toBe(text);
  });

  it("is not one with a BOM and CRLF", async () => {
    const workspace = await lockedWith("a");
    const text = `\ufeff${lockText(workspace).replaceAll("\n", "\r\n")}`;
    writeFileSync(join(workspace.root, LOCKFILE), text);
    await writeLockfile(workspace);
    expect(await faults(workspace)).toEqual([]);
    expect(lockText(workspace)).toBe(text);
  });

  it("is never written through a link", async () => {
    const workspace = scratchWorkspace();
    const target = join(scratchFolder(), "elsewhere.json");
    symlinkSync(target, join(workspace.root, LOCKFILE));
    expect((await refusal(writeLockfile(workspace))).code).toBe("unsafe-path");
    expect(existsSync(target)).toBe(false);
  });
});

describe("bare install", () => {
  it("restores the locked commit with its execute bits, after the branch has moved", async () => {
    const github = await startGitHub();
    onTestFinished(() => github.stop());
    for (const [name, value] of Object.entries(github.env)) {
      vi.stubEnv(name, value);
    }
    const files = { "a/SKILL.md": skillText("a"), "a/run.sh": { executable: "echo" } };
    const repository = github.create("acme/skills", files);
    const lead = scratchWorkspace();
    await importPackage(
      lead,
      await openFromSource(await openSource("acme/skills/a", newAccess()), ""),
    );
    await writeLockfile(lead);
    repository.commit({ "a/SKILL.md": skillText("a", "Newer.") });

    const other = teammate(lead);
    const { restored } = await installFromLockfile(other, newAccess());
    const { digest } = entries(lead)["skill:a"];
    expect(restored).toMatchObject([{ id: "a", status: "disabled", digest, from: "origin" }]);
    expect(statSync(skillPath(other, "a/run.sh")).mode & 0o100).toBe(IS_POSIX ? 0o100 : 0);
    expect(lockText(other)).toBe(lockText(lead));
    const asked = github.requests.length;
    expect((await installFromLockfile(other, newAccess())).unchanged).toHaveLength(1);
    expect(github.requests).toHaveLength(asked);
  });

  it("restores from the store, disabled, what has no origin", async () => {
    const workspace = scratchWorkspace();
    const folder = skillFolder("a", { "run.sh": "echo" });
    chmodSync(join(folder, "run.sh"), 0o755);
    await install(workspace, folder);
    await writeLockfile(workspace);
    rmSync(skillPath(workspace, "a"), { recursive: true });
    expect((await installFromLockfile(workspace, newAccess())).restored).toMatchObject([
      { from: "store" },
    ]);
    expect(await statuses(workspace)).toEqual({ a: "disabled" });
    expect(statSync(skillPath(workspace, "a/run.sh")).mode & 0o100).toBe(IS_POSIX ? 0o100 : 0);
    expect((await refusal(installFromLockfile(teammate(workspace), newAccess()))).code).toBe(
      "no-origin",
    );
  });

  it("leaves a plugin in .cortex where it is, and names no other place for it", async () => {
    const lead = scratchWorkspace();
    const folder = join(lead.root, ".cortex/plugins/tally");
    await writeCortex(folder, { files: { ".gitignore": "*.log" } });
    const hints: unknown[] = [];
    onNotice(({ hint }) => hints.push(hintText(hint)));
    await writeLockfile(lead);
    expect(hints).toEqual([expect.stringContaining("`.cortex/plugins/tally/** -text`")]);

    const clone = teammate(lead, [LOCKFILE, ".cortex"]);
    expect((await installFromLockfile(clone, newAccess())).restored).toEqual([]);
    expect((await verifyWorkspace(clone)).refusal).toBeUndefined();
    expect(await statuses(clone)).toEqual({ tally: "disabled" });

    const { problems } = await refusal(installFromLockfile(teammate(lead), newAccess()));
    expect(problems).toMatchObject([{ fix: expect.stringContaining("commit its folder") }]);
  });

  it("restores nothing, and keeps the digest, when a source has changed", async () => {
    const lead = await vendored("a");
    await install(lead, writeFiles(join(lead.root, "vendor/b"), { "SKILL.md": skillText("b") }));
    const other = teammate(lead, [LOCKFILE, "vendor"]);
    writeFiles(other.root, { "vendor/b/SKILL.md": skillText("b", "Swapped.") });
    const { code, message } = await refusal(installFromLockfile(other, newAccess()));
    expect([code, message]).toEqual(["source-changed", expect.stringContaining("skill:b")]);
    expect(await statuses(other)).toEqual({});
    expect(lockText(other)).toBe(lockText(lead));
  });

  it("reads no origin outside the project", async () => {
    const lead = await vendored("a");
    const other = teammate(lead);
    symlinkSync(join(lead.root, "vendor"), join(other.root, "vendor"));
    expect((await refusal(installFromLockfile(other, newAccess()))).message).toContain(
      "not in this project",
    );
  });

  it("replaces an older version, but edits only when forced", async () => {
    const lead = await vendored("a");
    const other = teammate(lead, ["vendor"]);
    await install(other, skillFolder("a", { "old.md": "Old." }));
    cpSync(join(lead.root, LOCKFILE), join(other.root, LOCKFILE));
    await installFromLockfile(other, newAccess());
    expect([await statuses(other), await faults(other)]).toEqual([{ a: "disabled" }, []]);

    edit(other, "a");
    expect((await refusal(installFromLockfile(other, newAccess()))).code).toBe("local-edits");
    const { restored } = await installFromLockfile(other, newAccess(), true);
    expect(restored[0]?.trash).toMatchObject({ reason: "replaced" });
    expect(await faults(other)).toEqual([]);
  });
});

it("verify compares a checkout with the lockfile, and needs no home", async () => {
  const other = teammate(await lockedWith("a", "b"), [LOCKFILE, ".codeagent"]);
  expect((await verifyWorkspace(other)).refusal).toBeUndefined();
  edit(other, "a");
  rmSync(skillPath(other, "b"), { recursive: true });
  writeFiles(skillPath(other, "c"), { "SKILL.md": skillText("c") });
  expect(await faults(other)).toEqual(["a different", "c extra", "b missing"]);
  expect(existsSync(other.home)).toBe(false);
});
