import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, statSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { denialIn } from "../../testing/denial.ts";
import { packageFolder, scratchFolder, writeFiles } from "../../testing/scratch.ts";
import { ensureLauncher } from "./launcher.ts";
import { launcherCommand } from "./launcher-line.ts";

const ODD = 'it\'s a $(folder) `x` "y"';
const GONE = { runtime: "/gone/node", cli: "/gone/plugseal.cjs" };
const REPORT = `const { PLUGSEAL_HOME: home, DBUS_SESSION_BUS_ADDRESS: bus } = process.env;
console.log(JSON.stringify({ args: process.argv.slice(2), home, bus }));`;

function setUp(script = REPORT) {
  const home = packageFolder(ODD, { "cli.cjs": script });
  const program = { runtime: process.execPath, cli: join(home, "cli.cjs") };
  const bin = scratchFolder();
  // Its own runtime folder, so that the launcher never finds the real session bus.
  const env = { HOME: home, PATH: bin, XDG_RUNTIME_DIR: bin };
  const run = (args: string[], more = {}, input = "") =>
    spawnSync("/bin/sh", ["-c", launcherCommand(home, args)], {
      cwd: bin,
      input,
      env: { ...env, ...more },
      encoding: "utf8",
      timeout: 10_000,
    });
  return { home, program, bin, run };
}

describe.skipIf(process.platform === "win32")("the launcher", () => {
  test("works with a bare PATH and odd paths, and is rewritten only when stale", () => {
    const { home, program, run } = setUp();
    ensureLauncher(home, GONE);
    const path = ensureLauncher(home, program);
    const { ino } = statSync(path);
    expect(statSync(ensureLauncher(home, program)).ino).toBe(ino);
    chmodSync(path, 0o600);
    ensureLauncher(home, program);
    expect(JSON.parse(run(["serve", ODD]).stdout)).toEqual({ args: ["serve", ODD], home });
  });

  test("falls back to node, then to plugseal, but not to a relative folder or itself", () => {
    const { home, program, bin, run } = setUp();
    symlinkSync(process.execPath, join(bin, "node"));
    ensureLauncher(home, { ...program, runtime: GONE.runtime });
    expect(JSON.parse(run(["list"]).stdout).args).toEqual(["list"]);

    ensureLauncher(home, GONE);
    writeFiles(bin, { plugseal: '#!/bin/sh\necho "other $1"' });
    chmodSync(join(bin, "plugseal"), 0o755);
    expect(run(["list"]).stdout).toBe("other list\n");
    for (const PATH of [".", join(home, "bin")]) {
      expect(run(["list"], { PATH })).toMatchObject({
        status: 1,
        stderr: expect.stringContaining("could not run"),
      });
    }
  });

  test("finds another version beside a Node that was uninstalled, unless it is too old", () => {
    const { home, program, run } = setUp();
    const versions = packageFolder(ODD, { "v18.0.0/bin/node": "#!/bin/sh\nexit 1" });
    chmodSync(join(versions, "v18.0.0/bin/node"), 0o755);
    ensureLauncher(home, { ...program, runtime: join(versions, "v20.19.0/bin/node") });
    expect(run(["list"]).stderr).toContain("could not run");

    symlinkSync(process.execPath, join(writeFiles(join(versions, "v22.12.0/bin"), {}), "node"));
    expect(JSON.parse(run(["list"]).stdout).args).toEqual(["list"]);
  });

  test("supplies the session bus only where the address is missing", async () => {
    const { home, program, bin, run } = setUp();
    const socket = createServer().listen(join(bin, "bus"));
    onTestFinished(() => void socket.close());
    await once(socket, "listening");
    ensureLauncher(home, program);
    expect(JSON.parse(run([]).stdout).bus).toBe(`unix:path=${bin}/bus`);
    expect(JSON.parse(run([], { DBUS_SESSION_BUS_ADDRESS: "own" }).stdout).bus).toBe("own");
  });

  test("for its own guard alone, it starts the CLI only where that could object", () => {
    const { home, program, run } = setUp("process.stdin.pipe(process.stdout)");
    ensureLauncher(home, program);
    const handedOver = (input: string) => run(["hook", "--own-guard"], {}, input).stdout === input;
    const call = (command: string) => JSON.stringify({ cwd: "/plugseal", tool_input: { command } });
    const suspects = ["PlugSeal x", `p"l'u$g\\se\\\nal`, "x --acc''ept", "x --trust-publisher"];
    const others = [call("p").replace('"p"', '"\\u0070lugseal"'), "["];
    expect([...suspects.map(call), ...others].filter((each) => !handedOver(each))).toEqual([]);
    expect(handedOver(call('echo "a\nb"'))).toBe(false);
  });

  test.each(["is gone", "crashes"])("when the CLI %s, only guarded events block", (fate) => {
    const { home, program, run } = setUp("throw new Error()");
    ensureLauncher(home, fate === "crashes" ? program : GONE);
    const status = (event: string, project: string) => {
      const { status, stdout } = run([
        "hook",
        "--agent",
        "claude",
        "--event",
        event,
        "-C",
        project,
      ]);
      return status === 0 && denialIn(stdout)?.includes("plugseal sync") ? "denied" : status;
    };
    expect(status("PreToolUse", ODD)).toBe(1);
    writeFiles(home, {
      "workspaces/a/guards-v1.txt": `PreToolUse ${ODD}\n`,
      "workspaces/b/guards-v1.txt": "UserPromptSubmit *\n",
    });
    expect(status("PreToolUse", ODD)).toBe("denied");
    expect(status("PreToolUse", "/other")).toBe(1);
    expect(status("UserPromptSubmit", "/other")).toBe("denied");
    expect(status("Stop", ODD)).toBe(1);
  });
});
