import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { commandLine } from "../../shared/command-line.ts";
import { CLI, expect, test } from "../support/sandbox.ts";

test("a script reads the review of a command, and pins it", async ({ sandbox }) => {
  const add = (...flags: string[]) =>
    sandbox.cli("mcp", "add", ...flags, "--", "desk", "-x", "<team>");
  const { json } = await add("--json");
  expect(json.addition).toMatchObject({ server: "desk", needed: ["TEAM"] });
  expect((await add()).stderr).toContain("--accept");
  const { stdout } = await add("--accept", json.digest);
  expect(stdout).toContain("plugseal credentials set plugin:desk desk TEAM");
});

test("a terminal takes a paste without showing it, and then asks", async ({ sandbox }) => {
  test.skip(process.platform !== "linux", "The terminal comes from util-linux's script.");
  const command = commandLine([process.execPath, CLI, "mcp", "add"]);
  const child = spawn("script", ["--quiet", "--return", "--command", command, "/dev/null"], {
    cwd: sandbox.project,
    env: { ...sandbox.env, PLUGSEAL_VAULT_KEY: randomBytes(32).toString("base64") },
  });
  const answers = [
    '"desk": {\r\t"command": "desk",\r"env": {"TOKEN": "hunter2"}}\r\u0004',
    "y\r",
    "y\r",
  ];
  let screen = "";
  let answered = 0;
  child.stdout.on("data", (chunk) => {
    screen += chunk;
    if (screen.split(/\[y\/N\]|\(hidden\)/).length - 1 > answered) {
      child.stdin.write(answers[answered++]!);
    }
  });
  expect((await once(child, "close"))[0], screen).toBe(0);
  expect(screen).toContain("Saved in the vault: TOKEN.");
  expect(screen).not.toContain("hunter2");
});
