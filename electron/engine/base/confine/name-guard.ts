import { readFileSync } from "node:fs";
import { release } from "node:os";
import { ifReachable } from "../files/system-error.ts";

/** It lets one process answer another's call with an open file. */
const OLDEST_LINUX = { major: 5, minor: 14 };

function setting(path: string): string {
  return ifReachable(() => readFileSync(path, "utf8")) ?? "";
}

/** Whether this system can close a file to confined code by its name, before it is there. */
export function canGuardNames(): boolean {
  if (process.platform !== "linux") {
    return true;
  }
  const [major = 0, minor = 0] = release().split(/\D/, 2).map(Number);
  const isRecent = (major - OLDEST_LINUX.major || minor - OLDEST_LINUX.minor) >= 0;
  const canReadChildren = Number(setting("/proc/sys/kernel/yama/ptrace_scope")) < 2;
  // A process can have one listener for its calls, and WSL's mirrored network takes that.
  const isTaken =
    /microsoft/i.test(release()) && /^Seccomp:\s*2/m.test(setting("/proc/self/status"));
  return isRecent && canReadChildren && !isTaken;
}
