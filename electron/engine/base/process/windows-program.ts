import { dirname, join } from "node:path";
import { findProgram } from "./find-program.ts";

/** Git puts only its `cmd` folder on PATH, where `bash` is then the one that starts WSL. */
function gitBash(path: string | undefined): string | undefined {
  const git = findProgram("git", { path });
  return git && findProgram(join(dirname(git), "..", "bin", "bash"));
}

/**
 * Windows looks for a bare name in the working folder first, which would let a project supply
 * `bash` or `node`. So the name becomes a full path here, even if PATH has no such program.
 */
export function windowsProgram(command: string, env: Record<string, string>): string {
  if (/[\\/]/.test(command)) {
    return command;
  }
  const path = Object.entries(env).findLast(([name]) => name.toUpperCase() === "PATH")?.[1];
  const preferred = command === "bash" ? gitBash(path) : undefined;
  const absent = join(process.env.SYSTEMROOT ?? "C:\\Windows", `${command}.exe`);
  return preferred ?? findProgram(command, { path }) ?? absent;
}
