import { type ChildProcess, spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { groupsBelow, hasOnlyDead } from "./descendants.ts";
import { minimalEnvironment } from "./environment.ts";

// The second wait is short, since a dead process counts as a member until someone reaps it.
const STEPS = [
  ["SIGTERM", 1000],
  ["SIGKILL", 100],
] as const;
const POLL_MS = 10;

// Its input closes however this process ends, SIGKILL included. A line stands it down.
const WATCHDOG = 'read -r _ || { kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1"; }';

/** False when the group has no member left. */
function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

async function endGroup(group: number): Promise<void> {
  for (const [signal, patienceMs] of STEPS) {
    const deadline = performance.now() + patienceMs;
    let isAlive = signalGroup(group, signal);
    while (isAlive && performance.now() < deadline) {
      await sleep(POLL_MS);
      isAlive = signalGroup(group, 0) && !hasOnlyDead(group);
    }
    if (!isAlive) {
      return;
    }
  }
}

/** Watches over the process group that a child leads, and returns the function that ends it. */
export function posixTree(
  child: ChildProcess,
  leader: number,
  leavesHelpers: boolean,
): () => Promise<void> {
  const watchdog = spawn("/bin/sh", ["-c", WATCHDOG, "plugseal-watchdog", String(leader)], {
    cwd: "/",
    env: minimalEnvironment(),
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  // Without a watchdog the tree still ends whenever it is stopped.
  watchdog.on("error", () => {});
  watchdog.stdin.on("error", () => {});
  watchdog.unref();
  return async (): Promise<void> => {
    const isSpared = leavesHelpers && child.exitCode !== null;
    const groups = isSpared ? [] : await groupsBelow(leader);
    child.stdin?.end();
    await Promise.all(groups.map(endGroup));
    watchdog.stdin.end("\n");
  };
}
