import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { enableInstalled, git, stepsOf } from "../../testing/delivery.ts";
import { scratchFolder, writeFiles } from "../../testing/scratch.ts";
import { install, skillFolder, skillText } from "../../testing/workspace.ts";
import { removeExtensions } from "../api/decisions/remove.ts";
import { disableExtensions } from "../api/disable.ts";
import { onNotice } from "../base/notices.ts";
import { openWorkspace } from "../base/workspace.ts";
import { readTrash } from "../state/workspace/trash.ts";
import { deliveryFaults } from "./faults.ts";
import { deliveryStatuses, planDelivery } from "./plan.ts";
import { linkAgent, syncDeliveries, syncIfLinked, unlinkAgent } from "./sync.ts";

const TIDY = ".claude/skills/tidy";
const INSTALLED = ".codeagent/skills/tidy/SKILL.md";

async function committed(edits = {}, untracked: Record<string, string> = {}) {
  const root = writeFiles(scratchFolder(), { ".gitignore": ".codeagent\n" });
  git(root, "init");
  const workspace = openWorkspace(root);
  await install(workspace, skillFolder("tidy", untracked));
  await linkAgent(workspace, "claude");
  const copy = writeFiles(join(root, TIDY), edits);
  const leftOut = Object.keys(untracked).map((path) => `:!${TIDY}/${path}`);
  git(root, "add", "--force", ".gitignore", TIDY, ...leftOut);
  git(root, "commit", "-m", "Track it");
  const notices = [];
  onNotice((notice) => notices.push(notice));
  return { workspace, root, copy, notices, changes: () => git(root, "status", "--porcelain") };
}

async function drift(workspace) {
  appendFileSync(join(workspace.root, INSTALLED), "More.");
  await syncIfLinked(workspace);
}

test.each([
  ["disable", (workspace) => disableExtensions(workspace, ["tidy"])],
  ["remove", (workspace) => removeExtensions(workspace, ["tidy"])],
  ["a change", drift],
])("%s withdraws a delivery that git tracks, and says what to commit", async (_, withdraw) => {
  const { workspace, root, copy, notices, changes } = await committed();
  await withdraw(workspace);
  expect(existsSync(copy)).toBe(false);
  expect(changes()).toBe(` D ${TIDY}/SKILL.md\n`);
  expect(notices).toMatchObject([
    { code: "delivery-tracked", hint: expect.stringContaining("Commit its deletion") },
  ]);
  expect(await deliveryFaults(workspace)).toEqual([]);
  expect((await planDelivery(workspace)).notes.join()).toContain(`Git still tracks ${TIDY}`);

  git(root, "checkout", ".");
  expect(await deliveryFaults(workspace)).toMatchObject([{ code: "delivery-stale" }]);
  await syncDeliveries(workspace);
  expect(existsSync(copy)).toBe(false);
});

test("status promises no removal of a part that git has brought back", async () => {
  const { workspace, root, copy } = await committed({}, { "notes.md": "Not tracked." });
  await disableExtensions(workspace, ["tidy"]);
  git(root, "checkout", ".");
  const [status] = await deliveryStatuses(workspace);
  expect(status.reason).toContain("agents go on loading those");
  expect(status.reason).not.toContain("a sync removes it");
  expect(status.hint).toContain("git rm -r");
  await syncDeliveries(workspace);
  expect(existsSync(join(copy, "SKILL.md"))).toBe(true);
});

test("so does unlink", async () => {
  const { workspace, copy } = await committed();
  const { steps } = await unlinkAgent(workspace, "claude");
  expect(steps[0]).toMatchObject({ action: "remove", path: TIDY, tracked: true });
  expect(existsSync(copy)).toBe(false);
});

test("enable puts it back with its data, even after a sync without git, and an update reaches it", async () => {
  const { workspace, root, copy, changes } = await committed();
  writeFiles(copy, { ".env": "KEY=1" });
  await disableExtensions(workspace, ["tidy"]);
  const { PATH } = process.env;
  vi.stubEnv("PATH", scratchFolder());
  await syncDeliveries(workspace);
  vi.stubEnv("PATH", PATH);
  await enableInstalled(workspace, "tidy");
  expect(changes()).toBe("");
  writeFiles(root, { [INSTALLED]: skillText("tidy", "New.") });
  await enableInstalled(workspace, "tidy");
  expect(readFileSync(join(copy, "SKILL.md"), "utf8")).toContain("New.");
  expect(readFileSync(join(copy, ".env"), "utf8")).toBe("KEY=1");
});

test("an edit that git brings to a committed delivery is repaired, and kept", async () => {
  const { workspace, root, copy } = await committed();
  await syncDeliveries(workspace);
  writeFiles(copy, { "SKILL.md": "A teammate's." });
  git(root, "commit", "-am", "Edit it");
  expect(stepsOf(await syncDeliveries(workspace))).toEqual([`repair ${TIDY}`]);
  expect(readFileSync(join(readTrash(workspace)[0].files, "SKILL.md"), "utf8")).toBe(
    "A teammate's.",
  );
});

test("a new file that git tracks is not the skill's data", async () => {
  const { workspace, copy } = await committed({ "node_modules/a/index.js": "" });
  expect((await deliveryFaults(workspace))[0].message).toContain("gained node_modules");
  await syncDeliveries(workspace);
  expect(existsSync(join(copy, "node_modules"))).toBe(false);
  expect(existsSync(join(readTrash(workspace)[0].files, "node_modules/a/index.js"))).toBe(true);
});

test("the repository's own skill stays, and disable says that it is still loaded", async () => {
  const { workspace, notices, changes } = await committed({ "SKILL.md": "The team's." });
  expect(stepsOf(await syncDeliveries(workspace))).toContain(`conflict ${TIDY}`);
  await disableExtensions(workspace, ["tidy"]);
  expect(changes()).toBe("");
  expect(notices).toMatchObject([{ message: expect.stringContaining("go on loading") }]);
});

test("so it does in a clone, where git had the place first", async () => {
  const { root, notices } = await committed();
  const clone = scratchFolder();
  git(root, "clone", ".", clone);
  const workspace = openWorkspace(clone);
  await install(workspace, skillFolder("tidy"));
  await linkAgent(workspace, "claude");
  await disableExtensions(workspace, ["tidy"]);
  expect(git(clone, "status", "--porcelain")).toBe("");
  expect(notices).toMatchObject([{ message: expect.stringContaining("go on loading") }]);
});
