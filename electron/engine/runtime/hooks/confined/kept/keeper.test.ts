import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { DEFAULT_ACCESS } from "../../../../../../shared/access.ts";
import { denialIn } from "../../../../../testing/denial.ts";
import { packageFolder, writeFiles } from "../../../../../testing/scratch.ts";
import { installPackage, open, scratchWorkspace } from "../../../../../testing/workspace.ts";
import { approveBoundary } from "../../../../api/decisions/approve.ts";
import { canGuardNames } from "../../../../base/confine/name-guard.ts";
import { obstacleToConfining } from "../../../../base/confine/system.ts";
import { namesIn } from "../../../../base/files/names-in.ts";
import { confinedHooksPath } from "../../../../delivery/live-hooks.ts";
import { linkAgent } from "../../../../delivery/sync.ts";
import { marketplaceFolder } from "../../../../delivery/whole/names.ts";
import { examine } from "../../../../review/examine.ts";

const canKeep = process.platform === "linux" && canGuardNames() && !obstacleToConfining();
const SANDBOX = "cut -d' ' -f22 /proc/1/stat";
const SOON = { timeout: 10_000, interval: 20 };

/** Its one hook runs the event as a script. */
async function session() {
  const workspace = scratchWorkspace();
  const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: 'eval "$(cat)"' }] }] };
  const manifest = JSON.stringify({ name: "kit", hooks });
  const opened = await open(packageFolder("kit", { ".claude-plugin/plugin.json": manifest }));
  const { boundaries } = examine(opened);
  const consent = { digest: opened.snapshot.digest, boundaries, publishers: [] };
  await installPackage(workspace, opened, consent);
  await linkAgent(workspace, "claude");
  const json = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));
  const folder = marketplaceFolder(workspace);
  const root = join(folder, json(folder, ".claude-plugin/marketplace.json").plugins[0].source);
  const { command } = json(root, "hooks/hooks.json").hooks.PreToolUse[0].hooks[0];
  const agent = spawn("sleep", ["60"]);
  const keepers = join(confinedHooksPath(workspace), "kit");
  async function end() {
    agent.kill("SIGKILL");
    await expect.poll(() => namesIn(keepers), SOON).toEqual([]);
  }
  onTestFinished(end);

  function start(script, variables = {}) {
    const env = {
      ...{ HOME: homedir(), PATH: "/usr/bin:/bin", CLAUDE_PID: String(agent.pid) },
      ...{ CLAUDE_PROJECT_DIR: workspace.root, CLAUDE_PLUGIN_ROOT: root, ...variables },
    };
    const child = spawn("/bin/sh", ["-c", command], { env, cwd: workspace.root });
    child.stdin.end(script);
    return child;
  }
  async function call(script, variables = {}) {
    const child = start(script, variables);
    const ended = [text(child.stdout), text(child.stderr), once(child, "close")] as const;
    const [stdout, stderr, [status]] = await Promise.all(ended);
    return { stdout, stderr, status };
  }
  const has = (name) => existsSync(join(workspace.root, name));
  const keeper = () => Number(readdirSync(keepers)[0].split(".")[1]);
  return { workspace, root, boundaries, start, call, has, keeper, end };
}

function isRunning(word) {
  return readdirSync("/proc").some((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8") === `sleep\0${word}\0`;
    } catch {
      return false;
    }
  });
}

test.runIf(canKeep)("one sandbox takes every call, until its terms change", async () => {
  const { workspace, root, boundaries, start, call, has } = await session();
  const first = await call(SANDBOX);
  expect(first.stdout).toMatch(/^\d+\n$/);
  const said = 'printf "%s\\nstatus 0\\n" "$WORD" | tee /dev/stderr; exit 2';
  const word = "a 'b' $(c) \\n é";
  const lines = `${word}\nstatus 0\n`;
  expect(await call(said, { WORD: word })).toEqual({ stdout: lines, stderr: lines, status: 2 });
  expect((await call(`: ${"x".repeat(100_000)}; echo "[$WORD]"`)).stdout).toBe("[]\n");

  const waiting = start(`echo '{"async": true}'; until [ -e go ]; do sleep 0.01; done; echo late`);
  expect(String(await once(waiting.stdout, "data"))).toBe('{"async":true}\n');
  const rest = text(waiting.stdout);
  await call(
    "touch go .mcp.json .envrc; echo {} > .claude/settings.json; touch .claude/a.local.md",
  );
  expect(await rest).toBe("\nlate\n");
  const names = [".mcp.json", ".envrc", ".claude/settings.json", ".claude/a.local.md"];
  expect(names.filter(has)).toEqual([".claude/a.local.md"]);
  // The shell fails with the status of a guard's refusal.
  const refused = await call("echo x > .envrc");
  expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining("--allow-write")]);
  expect((await call("echo permission denied >&2; exit 2")).stderr).toBe("permission denied\n");
  const { stdout: mask } = await call("umask; umask 0; touch open");
  expect((await call("umask")).stdout).toBe(mask);
  for (let round = 0; round < 20; round++) {
    expect(await call(SANDBOX)).toEqual(first);
  }

  rmSync(join(root, "hooks"), { recursive: true });
  writeFiles(root, { "hooks/repaired": "yes" });
  expect((await call('cat "$CLAUDE_PLUGIN_ROOT/hooks/repaired"')).stdout).toBe("yes\n");

  const access = { ...DEFAULT_ACCESS, network: false };
  await approveBoundary(workspace, "kit", { ...boundaries[0], access });
  expect((await call("grep -c : /proc/net/dev")).stdout).toBe("1\n");
  writeFiles(workspace.home, { "config.toml": 'sandbox_mode = "read-only"' });
  expect((await call("touch later")).stderr).toMatch(/Read-only/);
});

test.runIf(canKeep)("what runs ends with its wrapper, its keeper and its agent", async () => {
  const { workspace, start, call, keeper, end } = await session();
  const [helper, late, left] = [1, 2, 3].map((each) => `60.${process.pid}${each}`);
  await call(`sleep ${helper} &`);
  const first = await call(SANDBOX);
  writeFiles(workspace.root, { ".git/config": "[core]\nhooksPath = checks" });
  expect(await call(SANDBOX)).not.toEqual(first);
  expect((await call("mkdir checks")).stderr).toMatch(/Read-only/);
  const slow = start(`setsid sleep ${late} & wait`);
  await expect.poll(() => isRunning(late), SOON).toBe(true);
  slow.kill("SIGKILL");
  await expect.poll(() => isRunning(late), SOON).toBe(false);
  expect(isRunning(helper)).toBe(true);

  const cut = call(`sleep ${late}`);
  await expect.poll(() => isRunning(late), SOON).toBe(true);
  process.kill(keeper(), "SIGKILL");
  expect(denialIn((await cut).stdout)).toContain("could not be started");
  await expect.poll(() => isRunning(helper), SOON).toBe(false);

  await call(`sleep ${left} &`);
  await expect.poll(() => isRunning(left), SOON).toBe(true);
  await end();
  await expect.poll(() => isRunning(left), SOON).toBe(false);
});

test.runIf(canKeep)("a call with no keeper is confined, and its helper goes on", async () => {
  const { call, has } = await session();
  const script = "(sleep 0.1; touch .envrc done) >/dev/null 2>&1 & echo {}";
  expect(await call(script, { CLAUDE_PID: "" })).toMatchObject({ stdout: "{}", status: 0 });
  await expect.poll(() => has("done"), SOON).toBe(true);
  expect(has(".envrc")).toBe(false);
});
