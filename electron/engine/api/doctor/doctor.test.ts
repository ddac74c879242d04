import { chmodSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { installApproved, pluginWithFields, stubVaultKey } from "../../../testing/credentials.ts";
import { scratchFolder, writeFiles } from "../../../testing/scratch.ts";
import { IS_POSIX } from "../../../testing/systems.ts";
import { install, scratchWorkspace, skillFolder } from "../../../testing/workspace.ts";
import { removeTree } from "../../base/files/staging.ts";
import type { Workspace } from "../../base/workspace.ts";
import { Served } from "../../runtime/served.ts";
import { ledgerPath } from "../../state/ledger.ts";
import { readVault, vaultPath } from "../../state/vault/vault-file.ts";
import { approvedServer } from "../../trust/approved.ts";
import { credentialsFor } from "../../trust/credentials.ts";
import { setCredential } from "../credentials.ts";
import { arrive } from "../moves.ts";
import { fix } from "./fix.ts";
import { runChecks } from "./table.ts";

beforeEach(() => {
  stubVaultKey();
});

async function troubles(workspace: Workspace) {
  const checks = (await runChecks(workspace)).filter(({ status }) => status !== "ok");
  expect(checks.filter(({ hint }) => !hint)).toEqual([]);
  return Object.fromEntries(checks.map(({ id, status }) => [id, status]));
}

async function ready() {
  const workspace = scratchWorkspace();
  await installApproved(workspace, pluginWithFields());
  await setCredential(workspace, "notes", "tracker", "TOKEN", "one");
  await setCredential(workspace, "notes", "wiki", "TOKEN", "two");
  return workspace;
}

test("a new user has no trouble, and nothing is written", async () => {
  const workspace = scratchWorkspace();
  expect(await troubles(workspace)).toEqual({});
  expect(existsSync(workspace.home)).toBe(false);
});

test("what keeps a server from starting warns, and fails once the server is approved", async () => {
  const folder = pluginWithFields({ command: "no-such-program" });
  const [pending, approved] = [scratchWorkspace(), scratchWorkspace()];
  await install(pending, folder);
  await installApproved(approved, folder);
  expect(await troubles(pending)).toMatchObject({
    "boundary/plugin:notes/mcp:wiki": "warning",
    "credentials/plugin:notes/wiki": "warning",
    "program/plugin:notes/wiki": "warning",
  });
  expect(await troubles(approved)).toEqual({
    "credentials/plugin:notes/tracker": "failed",
    "credentials/plugin:notes/wiki": "failed",
    "program/plugin:notes/tracker": "failed",
    "program/plugin:notes/wiki": "failed",
  });
});

test("a project that was cleared while it was away still has its credentials", async () => {
  const workspace = await ready();
  const away = join(scratchFolder(), "far");
  renameSync(workspace.root, away);
  expect((await fix(scratchWorkspace())).join()).toContain("1 sealed copy");

  renameSync(away, workspace.root);
  await arrive(workspace);
  const sealed = await new Served(workspace).named("notes");
  expect(await credentialsFor(approvedServer(sealed, "wiki"))).toEqual({ TOKEN: "two" });
});

test("a lost sealed copy is made again, but only from the approved bytes", async () => {
  const workspace = scratchWorkspace();
  await install(workspace, skillFolder("sound"));
  await install(workspace, skillFolder("edited"));
  removeTree(join(workspace.home, "store"));
  writeFiles(workspace.root, { ".codeagent/skills/edited/new.md": "" });
  expect(await fix(workspace)).toEqual([expect.stringContaining("Sealed sound again")]);
  expect(await troubles(workspace)).toEqual({ "extension/skill:edited": "failed" });
});

test("changed and missing folders and a lost sealed copy each fail alone", async () => {
  const workspace = scratchWorkspace();
  await install(workspace, skillFolder("unsealed"));
  removeTree(join(workspace.home, "store"));
  for (const name of ["edited", "gone", "sound"]) {
    await install(workspace, skillFolder(name));
  }
  writeFiles(workspace.root, { ".codeagent/skills/edited/new.md": "" });
  rmSync(join(workspace.root, ".codeagent/skills/gone"), { recursive: true });
  expect(await troubles(workspace)).toEqual({
    "extension/skill:edited": "failed",
    "extension/skill:gone": "failed",
    "extension/skill:unsealed": "failed",
  });
});

test("a wrong key is told from a damaged value", async () => {
  const workspace = await ready();
  const vault = async () => (await runChecks(workspace)).find(({ id }) => id === "vault")!;
  expect(await troubles(workspace)).toEqual({});
  const path = vaultPath(workspace);
  writeFileSync(path, readFileSync(path, "utf8").replace(readVault(workspace)[1]!.encrypted, ""));
  expect((await vault()).message).toContain("damaged: plugin:notes wiki TOKEN.");
  stubVaultKey();
  expect((await vault()).message).toContain("another key");
});

test.skipIf(process.platform !== "linux")("no keyring fails only once values need it", async () => {
  stubVaultKey("");
  expect(await troubles(scratchWorkspace())).toEqual({ vault: "warning" });
  stubVaultKey();
  const workspace = await ready();
  stubVaultKey("");
  expect(await troubles(workspace)).toEqual({ vault: "failed" });
});

test("each damaged state file is named, and stops no other check", async () => {
  const workspace = await ready();
  writeFileSync(ledgerPath(workspace), "{");
  writeFiles(workspace.home, { "app.json": "[]", "audit/events.jsonl": "{\n" });
  chmodSync(workspace.home, 0o777);
  expect(await troubles(workspace)).toMatchObject({
    ...(IS_POSIX && { home: "warning" }),
    preferences: "failed",
    journal: "warning",
    extensions: "failed",
  });
});

test("a project's loosening rules await approval, and unreadable ones fail", async () => {
  const workspace = scratchWorkspace();
  writeFiles(workspace.root, { ".cortex/config.toml": '[permission]\nbash = "allow"\n' });
  expect(await troubles(workspace)).toEqual({ "rules/.cortex/config.toml": "warning" });
  writeFiles(workspace.root, { ".cortex/config.toml": "[permission" });
  expect(await troubles(workspace)).toEqual({ rules: "failed" });
});

test("managed policy is reported, and fails when it cannot be read", async () => {
  const workspace = scratchWorkspace();
  const folder = writeFiles(scratchFolder(), { "policy.json": '{ "fast_mode": false }' });
  vi.stubEnv("PLUGSEAL_ORG_POLICY_DIR", folder);
  expect((await runChecks(workspace)).find(({ id }) => id === "policy")).toMatchObject({
    status: "ok",
    message: expect.stringContaining("fast_mode is restricted"),
  });
  writeFiles(folder, { "policy.json": "{" });
  expect(await troubles(workspace)).toEqual({ policy: "failed" });
});
