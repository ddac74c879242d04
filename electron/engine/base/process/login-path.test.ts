import { writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { adoptLoginPath } from "./login-path.ts";

describe.skipIf(process.platform === "win32")("an app from a desktop launcher", () => {
  beforeEach(() => {
    vi.stubEnv("SHELL", "/bin/bash");
    vi.stubEnv("TERM", undefined);
    vi.stubEnv("PATH", "/bare");
    writeFileSync(join(homedir(), ".bash_profile"), 'echo Welcome; PATH="/my tools:.:/bare"');
  });

  test("gains the absolute folders of the user's shell", async () => {
    await adoptLoginPath();
    expect(process.env.PATH).toBe("/my tools:/bare");
  });

  test.each([
    ["TERM", "xterm"],
    ["SHELL", "/no/such/shell"],
    ["SHELL", "/usr/bin/false"],
  ])("keeps its PATH when %s is %s", async (name, value) => {
    vi.stubEnv(name, value);
    await adoptLoginPath();
    expect(process.env.PATH).toBe("/bare");
  });
});
