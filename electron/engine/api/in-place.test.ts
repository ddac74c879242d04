import { existsSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { cortexFolder, writeCortex } from "../../testing/cortex.ts";
import { scratchFolder, writeFiles } from "../../testing/scratch.ts";
import {
  contextIn,
  install,
  open,
  refusal,
  scratchWorkspace,
  skillFolder,
  statuses,
} from "../../testing/workspace.ts";
import { personalWorkspace, type Workspace } from "../base/workspace.ts";
import { Served } from "../runtime/served.ts";
import { readLedger } from "../state/ledger.ts";
import { openInstalled } from "../state/workspace/installed.ts";
import { watchWorkspace } from "../state/workspace/watch.ts";
import { SlotIndex } from "../trust/find.ts";
import { listExtensions } from "../trust/list.ts";
import { enableExtensions } from "./decisions/enable.ts";
import { planInstall } from "./decisions/install.ts";
import { removeExtensions } from "./decisions/remove.ts";
import { restoreApproved } from "./restore.ts";
import { recoverFromTrash } from "./trash.ts";

const LOCATION = ".cortex/plugins/tally";

function review(workspace: Workspace) {
  return openInstalled(workspace, new SlotIndex(workspace, readLedger(workspace)).require("tally"));
}

async function enable(workspace: Workspace) {
  const { digest } = (await review(workspace)).snapshot;
  await enableExtensions(workspace, [{ name: "tally", digest, boundaries: [], publishers: [] }]);
}

async function enabledInPlace() {
  const workspace = scratchWorkspace();
  const folder = await writeCortex(join(workspace.root, LOCATION));
  await enable(workspace);
  return { workspace, folder };
}

test("a plugin is found where Cortex keeps it, and enabling writes nothing to the project", async () => {
  const workspace = scratchWorkspace();
  const folder = await writeCortex(join(workspace.root, LOCATION));
  writeFiles(workspace.root, { ".cortex/plugins/cache/notes.txt": "", ".cortex/plugins/a": "" });
  expect(await listExtensions(workspace)).toMatchObject([
    { id: "tally", format: "cortex", status: "disabled", location: LOCATION },
  ]);
  await enable(workspace);
  expect(readLedger(workspace).records.get("plugin:tally")?.location).toBe(LOCATION);
  expect(readdirSync(workspace.root)).toEqual([".cortex"]);
  writeFiles(folder, { "target/debug/build.log": "" });
  expect(await statuses(workspace)).toEqual({ tally: "enabled" });
});

test("drift is seen, and restoring puts the approved bytes back in place", async () => {
  const { workspace, folder } = await enabledInPlace();
  const damages = {
    changed: () => writeFiles(folder, { "more.txt": "" }),
    invalid: () => rmSync(join(folder, "plugin.toml")),
    missing: () => rmSync(join(workspace.root, ".cortex"), { recursive: true }),
  };
  for (const [status, damage] of Object.entries(damages)) {
    damage();
    expect(await statuses(workspace)).toEqual({ tally: status });
    const { extension } = await restoreApproved(workspace, "tally");
    expect(extension).toMatchObject({ status: "enabled", location: LOCATION });
  }
  expect(readdirSync(join(folder, ".."))).toEqual(["tally"]);
});

test("an update, a removal and its undoing all keep to the place", async () => {
  const { workspace, folder } = await enabledInPlace();
  const next = await open(await cortexFolder({ version: "0.3.0" }));
  const plan = (force) => planInstall(contextIn(workspace), { source: "", force }, next);
  expect((await refusal((await plan(false)).show())).code).toBe("name-taken");
  const consent = { digest: next.snapshot.digest, boundaries: [], publishers: [] };
  await (await plan(true)).carryOut({ consent });
  const updated = { version: "0.3.0", location: LOCATION };
  expect(await listExtensions(workspace)).toMatchObject([{ ...updated, status: "enabled" }]);

  const [removal] = await removeExtensions(workspace, ["tally"]);
  expect([existsSync(folder), await statuses(workspace)]).toEqual([false, {}]);
  const [recovered] = await recoverFromTrash(workspace, removal?.trash?.entry ?? "");
  expect(recovered).toMatchObject({ ...updated, status: "enabled" });
  expect(existsSync(join(workspace.root, ".codeagent/plugins/tally"))).toBe(false);
});

test("a twin in another root never displaces the recorded folder, and is named", async () => {
  const { workspace, folder } = await enabledInPlace();
  const twin = ".codeagent/plugins/tally";
  await writeCortex(join(workspace.root, twin), { version: "9.0.0" });
  expect(await listExtensions(workspace)).toMatchObject([{ status: "enabled", version: "0.2.0" }]);
  expect((await review(workspace)).extension.warnings).toMatchObject([{ file: twin }]);

  rmSync(folder, { recursive: true });
  expect(await statuses(workspace)).toEqual({ tally: "missing" });
  await removeExtensions(workspace, ["tally"]);
  await writeCortex(folder);
  expect(await listExtensions(workspace)).toMatchObject([{ status: "disabled", location: twin }]);
});

test("a linked .cortex is neither read nor written, and the rest of the workspace works", async () => {
  const { workspace } = await enabledInPlace();
  const elsewhere = join(scratchFolder(), "dotfiles");
  renameSync(join(workspace.root, ".cortex"), elsewhere);
  symlinkSync(elsewhere, join(workspace.root, ".cortex"), "junction");
  await install(workspace, skillFolder("tidy"));
  expect(await statuses(workspace)).toEqual({ tally: "missing", tidy: "enabled" });
  expect((await refusal(restoreApproved(workspace, "tally"))).code).toBe("unsafe-path");
  await removeExtensions(workspace, ["tally"]);
  expect(existsSync(join(elsewhere, "plugins/tally/plugin.toml"))).toBe(true);
});

test("the one at home serves every project, until the project's own is enabled", async () => {
  await writeCortex(join(homedir(), LOCATION), { version: "0.1.0" });
  await enable(personalWorkspace());
  const project = scratchWorkspace();
  await writeCortex(join(project.root, LOCATION));
  const served = async () =>
    (await new Served(project).all()).map((each) => each.content.extension.version);
  expect(await served()).toEqual(["0.1.0"]);
  await enable(project);
  expect(await served()).toEqual(["0.2.0"]);
});

test("the watcher sees the folder appear, and an edit in it", async () => {
  const workspace = scratchWorkspace();
  const onChange = vi.fn();
  onTestFinished(watchWorkspace(workspace, onChange, expect.unreachable));
  async function noticed() {
    await vi.waitFor(() => expect(onChange).toHaveBeenCalled(), 5000);
    await new Promise((resolve) => setTimeout(resolve, 200));
    onChange.mockClear();
  }
  await noticed();
  const folder = await writeCortex(join(workspace.root, LOCATION));
  await noticed();
  writeFiles(folder, { "plugin.toml": "" });
  await noticed();
});
