import { spawn } from "node:child_process";
import { once } from "node:events";
import { commandLine } from "../../shared/command-line.ts";
import { CLI, EXAMPLE, expect, type Sandbox, test } from "../support/sandbox.ts";

test.skip(process.platform !== "linux", "The terminal comes from util-linux's script.");

/** Runs the CLI on a real terminal, and gives one answer to each question. */
async function converse(sandbox: Sandbox, args: string[], answers: string[]) {
  const command = commandLine([process.execPath, CLI, ...args]);
  const child = spawn("script", ["--quiet", "--return", "--command", command, "/dev/null"], {
    cwd: sandbox.project,
    env: sandbox.env,
  });
  let screen = "";
  let answered = 0;
  child.stdout.on("data", (chunk) => {
    screen += chunk;
    if (screen.split("[y/N]").length - 1 > answered) {
      child.stdin.write(`${answers[answered++]}\r`);
    }
  });
  const [code] = await once(child, "close");
  return { code, screen };
}

test("on a terminal it shows the review and asks, and Enter means no", async ({ sandbox }) => {
  const declined = await converse(sandbox, ["install", EXAMPLE], ["y", ""]);
  expect(declined.screen).toContain("node server.mjs");
  expect(declined.code).toBe(1);
  expect((await sandbox.cli("list", "--json")).json.extensions).toEqual([]);

  expect((await converse(sandbox, ["install", EXAMPLE], ["y", "yes"])).code).toBe(0);
  expect((await sandbox.cli("show", "release-review", "--json")).json).toMatchObject({
    status: "enabled",
    boundaries: [{ approved: true }],
  });
});
