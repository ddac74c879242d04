import { spawnSync } from "node:child_process";
import { readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { cliJson } from "../support/packages.ts";
import { expect, type Sandbox, test } from "../support/sandbox.ts";
import { restoreStoredState, workspaceKey } from "./stored-state.ts";

test.skip(process.platform === "win32", "The stored files hold POSIX paths.");

const json = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));
const commandIn = ({ hooks }: any): string => hooks.PreToolUse[0].hooks[0].command;
const entryOf = ({ project }: Sandbox) => commandIn(json(project, ".claude/settings.local.json"));
const stateFolder = ({ plugsealHome, project }: Sandbox) =>
  join(plugsealHome, "workspaces", workspaceKey(project));

async function addGuard(sandbox: Sandbox) {
  const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: "echo NO >&2; exit 2" }] }] };
  const manifest = JSON.stringify({ name: "no", hooks });
  const folder = sandbox.write("no", { ".claude-plugin/plugin.json": manifest });
  const { digest, boundaries } = await cliJson(sandbox, "review", folder);
  await cliJson(sandbox, "install", folder, "--accept", digest);
  await cliJson(sandbox, "approve", "no", boundaries[0].id, "--accept", boundaries[0].hash);
}

/** Starts a hook as Claude Code does, and says whether the guard spoke. */
function denies(sandbox: Sandbox, command: string, session: string, env = {}) {
  const { stdout, stderr } = spawnSync("/bin/sh", ["-c", command], {
    cwd: sandbox.project,
    env: { ...sandbox.env, CLAUDE_CODE_SESSION_ID: session, CLAUDE_PID: "7", ...env },
    input: JSON.stringify({
      hook_event_name: "PreToolUse",
      cwd: sandbox.project,
      tool_name: "Bash",
      tool_input: { command: "ls" },
    }),
    encoding: "utf8",
  });
  return /\bNO\b/.test(stdout + stderr);
}

test("a session keeps its guards when version 1 moves to whole plugins", async ({ sandbox }) => {
  restoreStoredState(sandbox);
  const entry = entryOf(sandbox);
  expect((await cliJson(sandbox, "sync")).notices).toContainEqual(
    expect.objectContaining({ code: "restart-needed" }),
  );
  expect((await cliJson(sandbox, "sync")).notices ?? []).toEqual([]);
  expect(entryOf(sandbox)).toBe(entry);
  await addGuard(sandbox);

  const marketplace = join(stateFolder(sandbox), "marketplace");
  const { plugins } = json(marketplace, ".claude-plugin/marketplace.json");
  const root = join(marketplace, plugins.find(({ name }: any) => name === "no").source);
  const own = commandIn(json(root, "hooks/hooks.json"));
  expect(denies(sandbox, own, "new", { CLAUDE_PLUGIN_ROOT: root })).toBe(true);
  expect(denies(sandbox, entry, "new")).toBe(false);
  expect(denies(sandbox, entry, "old")).toBe(true);
  expect(denies(sandbox, entry, "new", { CLAUDE_PID: "6" })).toBe(true);

  utimesSync(join(stateFolder(sandbox), "handover-v1/start"), 0, 0);
  await cliJson(sandbox, "verify");
  await cliJson(sandbox, "sync");
  expect(entryOf(sandbox)).toBe(`${entry} --own-guard`);
  await cliJson(sandbox, "verify");
});

test("a workspace that never had version 1 has no handover", async ({ sandbox }) => {
  await addGuard(sandbox);
  expect((await cliJson(sandbox, "link", "claude")).notices ?? []).toEqual([]);
  expect(entryOf(sandbox)).toMatch(/ --own-guard$/);
});
