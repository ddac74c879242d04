import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { launcherCommand, windowsWord } from "../../electron/engine/delivery/launcher.ts";
import { denialIn } from "../../electron/testing/denial.ts";
import { expect, test } from "../support/sandbox.ts";

test("PowerShell runs the dispatcher's Windows line, and keeps its denial", async ({ sandbox }) => {
  // Both have to be quoted, and a quoted program is what PowerShell takes for text.
  const home = join(sandbox.home, "Plugseal's home");
  const project = sandbox.write("my project", { ".git/HEAD": "" });
  Object.assign(sandbox.env, {
    PLUGSEAL_HOME: home,
    POWERSHELL_TELEMETRY_OPTOUT: "1",
    POWERSHELL_UPDATECHECK: "Off",
  });
  const pwsh = (line: string, input = "") =>
    spawnSync("pwsh", ["-NoProfile", "-NonInteractive", "-Command", line], {
      cwd: project,
      env: sandbox.env,
      input,
      encoding: "utf8",
    });
  test.skip(pwsh("exit").error !== undefined, "PowerShell (pwsh) is not on the PATH.");

  const guard = `if (require("node:fs").readFileSync(0, "utf8").includes("rm -rf")) {
    console.error("Too destructive.");
    process.exit(2);
  }`;
  const hook = { type: "command", command: 'node "$CLAUDE_PLUGIN_ROOT/guard.cjs"' };
  const manifest = { name: "careful", hooks: { PreToolUse: [{ hooks: [hook] }] } };
  const source = sandbox.write("careful", {
    ".claude-plugin/plugin.json": JSON.stringify(manifest),
    "guard.cjs": guard,
  });
  const cli = (...args: string[]) => sandbox.cli(...args, "-C", project);
  const { digest, boundaries } = (await cli("review", source, "--json")).json;
  await cli("install", source, "--accept", digest);
  await cli("approve", "careful", boundaries[0].id, "--accept", boundaries[0].hash);
  expect((await cli("link", "codex")).code).toBe(0);

  const words = ["hook", "--agent", "codex", "--event", "PreToolUse", "-C", project];
  const event = { hook_event_name: "PreToolUse", cwd: project, tool_name: "Bash" };
  const call = (command: string) =>
    pwsh(
      launcherCommand(home, words, windowsWord),
      JSON.stringify({ ...event, tool_input: { command } }),
    );
  expect(call("ls")).toMatchObject({ status: 0, stdout: "", stderr: "" });
  const denied = call("rm -rf build");
  expect(denied.status).toBe(0);
  expect(denialIn(denied.stdout)).toContain("Too destructive.");
});
