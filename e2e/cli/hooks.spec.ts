import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, expect, test } from "../support/sandbox.ts";

const GUARD = `const event = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
if (event.tool_input.command.includes("rm -rf")) {
  console.error("Too destructive.");
  process.exit(2);
}`;

test("a linked agent's calls pass through an approved guard", async ({ sandbox }) => {
  test.skip(process.platform === "win32", "It runs the registered command in sh.");
  const hook = { type: "command", command: 'node "$CLAUDE_PLUGIN_ROOT/guard.cjs"' };
  const hooks = { PreToolUse: [{ matcher: "Bash", hooks: [hook] }] };
  const source = sandbox.write("careful", {
    ".claude-plugin/plugin.json": JSON.stringify({ name: "careful", description: "No.", hooks }),
    "guard.cjs": GUARD,
  });
  const { digest, boundaries } = (await sandbox.cli("review", source, "--json")).json;
  const approve = ["approve", "careful", boundaries[0].id, "--accept", boundaries[0].hash];
  await sandbox.cli("install", source, "--accept", digest);
  await sandbox.cli(...approve);
  expect((await sandbox.cli("link", "codex")).code).toBe(0);

  const settings = readFileSync(join(sandbox.project, ".codex/hooks.json"), "utf8");
  const registered = JSON.parse(settings).hooks.PreToolUse[0].hooks[0].command;
  const { HOME, DBUS_SESSION_BUS_ADDRESS } = sandbox.env;
  const call = (command: string) =>
    spawnSync("/bin/sh", ["-c", registered], {
      env: { HOME, DBUS_SESSION_BUS_ADDRESS, PATH: "/usr/bin:/bin" },
      input: JSON.stringify({
        hook_event_name: "PreToolUse",
        cwd: sandbox.project,
        tool_name: "Bash",
        tool_input: { command },
      }),
      encoding: "utf8",
    });
  const denied = (reason: string) => ({
    status: 0,
    stdout: expect.stringMatching(`"deny".*${reason}`),
  });

  expect(call("ls")).toMatchObject({ status: 0, stdout: "", stderr: "" });
  expect(call("rm -rf build")).toMatchObject(denied("Too destructive."));
  expect(call("plugseal disable careful")).toMatchObject(denied("read-only commands"));

  const launcher = join(sandbox.plugsealHome, "bin/plugseal");
  writeFileSync(launcher, readFileSync(launcher, "utf8").replace(CLI, "/moved/plugseal.cjs"));
  expect(call("ls")).toMatchObject(denied("a guard that you approved"));
  await sandbox.cli("sync");

  await sandbox.cli(...approve, "--fail-open");
  expect((await sandbox.cli("show", "careful")).stdout).toContain("Fail-open");
  sandbox.write(join(sandbox.project, ".codeagent/plugins/careful"), { "guard.cjs": "" });
  expect(call("rm -rf build")).toMatchObject(denied("Too destructive."));
});

test("an event past the limit blocks, however the flags are written", ({ sandbox }) => {
  const result = spawnSync(process.execPath, [CLI, "--global", "hook", "--agent=codex"], {
    env: sandbox.env,
    input: Buffer.alloc(33 * 1024 * 1024, " "),
    encoding: "utf8",
  });
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining("32 MiB") });
});
