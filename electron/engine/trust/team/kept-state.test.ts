import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageFolder } from "../../../testing/scratch.ts";
import { install, open, scratchWorkspace, skillFolder } from "../../../testing/workspace.ts";
import { newAccess } from "../../api/access.ts";
import { approveBoundary } from "../../api/decisions/approve.ts";
import { enableExtensions } from "../../api/decisions/enable.ts";
import { installFromLockfile } from "../../api/install-locked.ts";
import { writeLockfile } from "../../api/lock.ts";
import { examine } from "../../review/examine.ts";
import { hookApprovals } from "../hook-approvals.ts";

test("restoring from the lockfile does not switch a guard off", async () => {
  const workspace = scratchWorkspace();
  const source = packageFolder("guard", {
    ".claude-plugin/plugin.json": '{"name":"guard"}',
    "hooks/hooks.json":
      '{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"false"}]}]}}',
  });
  const { location } = await install(workspace, source);
  await approveBoundary(workspace, "guard", examine(await open(source)).boundaries[0]!);
  await writeLockfile(workspace);
  rmSync(join(workspace.root, location), { recursive: true });
  expect((await installFromLockfile(workspace, newAccess())).restored).toMatchObject([
    { status: "enabled" },
  ]);
  expect(hookApprovals(workspace)).toHaveLength(1);
});

test("enabling what is installed does not revert a teammate's entry", async () => {
  const workspace = scratchWorkspace();
  const digest = (await install(workspace, skillFolder("tidy"))).digest!;
  await writeLockfile(workspace);
  const path = join(workspace.root, "plugseal.lock.json");
  const theirs = readFileSync(path, "utf8").replace(digest, "a".repeat(64));
  writeFileSync(path, theirs);
  await enableExtensions(workspace, [{ name: "tidy", digest, boundaries: [], publishers: [] }]);
  expect(readFileSync(path, "utf8")).toBe(theirs);
});
