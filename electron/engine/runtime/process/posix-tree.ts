import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { minimalEnvironment } from "./environment.ts";

const GRACE_MS = 1000;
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
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    const deadline = performance.now() + GRACE_MS;
    let isAlive = signalGroup(group, signal);
    while (isAlive && performance.now() < deadline) {
      await sleep(POLL_MS);
      isAlive = signalGroup(group, 0);
    }
    if (!isAlive) {
      return;
    }
  }
}

/** Watches over the process group that `leader` leads, and returns the function that ends it. */
export function posixTree(leader: number): () => Promise<void> {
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
    await endGroup(leader);
    watchdog.stdin.end("\n");
  };
}
