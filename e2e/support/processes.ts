import { readdirSync, readFileSync } from "node:fs";

/** On Linux, the running processes of a sandbox. A confined server does not know its id outside. */
export function processesIn({ env }: { env: Record<string, string> }, command: RegExp): number[] {
  function matches(pid: string): boolean {
    try {
      const words = (file: string) => readFileSync(`/proc/${pid}/${file}`, "utf8").split("\0");
      return (
        words("environ").includes(`HOME=${env.HOME}`) && command.test(words("cmdline").join(" "))
      );
    } catch {
      return false;
    }
  }
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name) && matches(name))
    .map(Number);
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
