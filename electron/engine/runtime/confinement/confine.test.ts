import { once } from "node:events";
import { chmodSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { DEFAULT_ACCESS } from "../../../../shared/access.ts";
import { scratchFolder, writeFiles } from "../../../testing/scratch.ts";
import { underSeatbelt } from "../../base/confine/seatbelt.ts";
import { type Command, startProcess } from "../../base/process/tree.ts";
import { confine } from "./confine.ts";
import { viewFor } from "./view.ts";

function setUp(command: string, ...args: string[]) {
  const project = writeFiles(join(homedir(), "project"), { ".git/config": "fake" });
  writeFiles(homedir(), { ".ssh/key": "fake", ".bashrc": "fake", ".plugseal/vault/key": "fake" });
  const home = join(homedir(), ".plugseal");
  const scope = {
    access: DEFAULT_ACCESS,
    project,
    home,
    code: [],
    data: [],
    ownHome: join(home, "own"),
  };
  const given = { command, args, cwd: project, env: { HOME: homedir(), PATH: "/usr/bin:/bin" } };
  return [given, scope] as const;
}

function start(command: Command) {
  const started = startProcess(command.command, command.args, command);
  onTestFinished(started.stop);
  return started;
}

describe.runIf(process.platform === "linux")("under bubblewrap", () => {
  test("even root has no capability", async () => {
    const { child } = start(confine(...setUp("grep", "CapEff", "/proc/self/status")));
    expect(await text(child.stdout)).toMatch(/^CapEff:\s+0+\n$/);
  });

  test("an abstract socket with a name as long as the display's or the bus's is closed", async () => {
    const names = [17, 20].map((length) => `ps-${process.pid}-`.padEnd(length, "x"));
    const prelude =
      "import socket, sys\nall = [(socket.socket(socket.AF_UNIX), '\\0' + name) for name in sys.argv[1:]]\n";
    const serve = `${prelude}for each, name in all: each.bind(name); each.listen(9)\nprint(flush=True); input()`;
    const reach = `${prelude}print([each.connect_ex(name) for each, name in all])`;
    await once(start(setUp("/usr/bin/python3", "-c", serve, ...names)[0]).child.stdout, "data");
    const [given, scope] = setUp("/usr/bin/python3", "-c", reach, ...names);
    expect(await text(start(given).child.stdout)).toBe("[0, 0]\n");
    expect(await text(start(confine(given, scope)).child.stdout)).toBe("[13, 13]\n");
  });

  test("a program that ~/.local/bin links to runs, and its login stays hidden", async () => {
    const folder = writeFiles(join(homedir(), ".desk"), {
      desk: `#!/bin/sh\necho ran; cat ~/.desk/login`,
      login: "fake",
    });
    chmodSync(join(folder, "desk"), 0o755);
    const link = join(homedir(), ".local/bin/desk");
    mkdirSync(join(link, ".."), { recursive: true });
    symlinkSync(join(folder, "desk"), link);
    expect(await text(start(confine(...setUp(link))).child.stdout)).toBe("ran\n");
  });

  test("a program can write to a terminal of its own", async () => {
    const script = 'import pty; pty.spawn(["sh", "-c", "echo seen >/dev/tty"])';
    const { child } = start(confine(...setUp("/usr/bin/python3", "-c", script)));
    child.stdin.end();
    expect(await text(child.stdout)).toBe("seen\r\n");
  });

  test("a file that was left open does not reach it", async () => {
    const confined = confine(...setUp("sh", "-c", "cat /proc/self/fd/40/key; echo done"));
    const args = ["-c", 'exec 40<"$0"; exec "$@"', join(homedir(), ".ssh"), confined.command];
    const { child } = start({
      ...confined,
      command: "/bin/bash",
      args: [...args, ...confined.args],
    });
    expect(await text(child.stdout)).toBe("done\n");
  });

  test("it can finish its work when stopped, and a daemon ends with it", async () => {
    const script = `trap 'sleep 0.1; echo saved > state; exit' TERM
      (setsid sleep 60 &); echo ready; sleep 60 & wait`;
    const [given, scope] = setUp("sh", "-c", script);
    const { child, stop } = start(confine(given, scope));
    await once(child.stdout, "data");
    // The daemon holds the pipes open for as long as it lives.
    await Promise.all([once(child, "close"), child.stderr.resume(), stop()]);
    expect(readFileSync(join(scope.project, "state"), "utf8")).toBe("saved\n");
  });
});

test("Seatbelt gets paths as parameters, and a closed one after the open one around it", () => {
  const [given, scope] = setUp("sh");
  const project = writeFiles(join(scratchFolder(), 'a") (allow default'), { ".git/config": "" });
  const { args } = underSeatbelt("sandbox-exec", given, viewFor(given, { ...scope, project }), {
    network: false,
  });
  const nameOf = (path: string) => args.find((each) => each.endsWith(`=${path}`))?.split("=")[0];
  const profile = args[1]!;
  expect(profile).not.toContain(project);
  expect(profile).not.toContain("(remote ip");
  const open = profile.indexOf(`file-write* network-outbound (subpath (param "${nameOf(project)}"`);
  const closed = `(deny file-write* network-outbound (subpath (param "${nameOf(join(project, ".git"))}"`;
  expect(open).toBeGreaterThan(0);
  expect(profile.indexOf(closed)).toBeGreaterThan(open);
});
