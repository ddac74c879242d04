import { existsSync } from "node:fs";
import { expect, test } from "../support/sandbox.ts";

test("help explains a command, and no ending makes it run", async ({ sandbox }) => {
  for (const ending of [[], ["--pattern"], ["--"]]) {
    const { stdout } = await sandbox.cli("help", "permissions", "set", "bash", "allow", ...ending);
    expect(stdout).toContain("Usage: plugseal permissions set");
  }
  expect((await sandbox.cli("help", "--all")).stdout).toMatch(/^ {2}rollback +Go back/m);
  expect(existsSync(sandbox.plugsealHome)).toBe(false);
});
