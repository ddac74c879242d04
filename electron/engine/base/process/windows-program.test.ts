import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../../../testing/scratch.ts";
import { windowsProgram } from "./windows-program.ts";

/** Lays out these programs as Windows would have them, and returns their root. */
function windowsWith(...programs: string[]) {
  const root = scratchFolder();
  for (const program of programs) {
    mkdirSync(dirname(join(root, program)), { recursive: true });
    writeFileSync(join(root, program), "", { mode: 0o755 });
  }
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  onTestFinished(() => platform.mockRestore());
  vi.stubEnv("PATHEXT", ".exe;.cmd");
  vi.stubEnv("SYSTEMROOT", join(root, "Windows"));
  return root;
}

test("npx is the batch file, and not the shell script beside it", () => {
  const root = windowsWith("npx", "npx.cmd");
  expect(windowsProgram("npx", { Path: root })).toBe(join(root, "npx.cmd"));
  expect(windowsProgram("npx.cmd", { Path: root })).toBe(join(root, "npx.cmd"));
});

test("bash is Git's, and not WSL's", () => {
  const root = windowsWith("System32/bash.exe", "Git/cmd/git.exe", "Git/bin/bash.exe");
  const PATH = [join(root, "System32"), join(root, "Git/cmd")].join(delimiter);
  expect(windowsProgram("bash", { PATH })).toBe(join(root, "Git/bin/bash.exe"));
});

test("a name that PATH lacks is not left for the working folder to supply", () => {
  const root = windowsWith();
  expect(windowsProgram("uvx", { PATH: root })).toBe(join(root, "Windows/uvx.exe"));
  expect(windowsProgram("./server", { PATH: root })).toBe("./server");
});
