import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/app.ts";
import { cliJson, skillText } from "../support/packages.ts";
import { CLI } from "../support/sandbox.ts";
import { leaveToWatcher } from "../support/watcher.ts";

test("a changed Personal skill leaves the agents, also from a project", async ({
  launch,
  sandbox,
}) => {
  const installed = join(sandbox.home, ".codeagent/skills/tidy");
  const isDelivered = () => existsSync(join(sandbox.home, ".claude/skills/tidy/SKILL.md"));
  const write = (body: string) =>
    sandbox.write(installed, { "SKILL.md": skillText("tidy", "Helps.", body) });
  write("Approved.");
  const { digest } = await cliJson(sandbox, "review", "tidy", "--global");
  await cliJson(sandbox, "enable", "tidy", "--accept", digest, "--global");
  await cliJson(sandbox, "link", "claude", "--global");

  await test.step("the terminal's gateway", async () => {
    const { project: cwd, env } = sandbox;
    const gateway = spawn(process.execPath, [CLI, "serve"], { cwd, env });
    try {
      expect(isDelivered()).toBe(true);
      write("Edited.");
      await expect.poll(isDelivered).toBe(false);
      write("Approved.");
      await expect.poll(isDelivered).toBe(true);
    } finally {
      gateway.stdin.end();
      await once(gateway, "exit");
    }
  });

  await test.step("the window", async () => {
    await leaveToWatcher(await launch("--workspace", sandbox.project));
    expect(isDelivered()).toBe(true);
    write("Edited.");
    await expect.poll(isDelivered).toBe(false);
    write("Approved.");
    await expect.poll(isDelivered).toBe(true);
  });
});
