import { type ChildProcess, execFile, spawnSync } from "node:child_process";
import { join } from "node:path";

const running = new Set<ChildProcess>();

function taskkill({ pid }: ChildProcess): [string, string[]] {
  const program = join(process.env.SYSTEMROOT ?? "C:\\Windows", "System32", "taskkill.exe");
  return [program, ["/pid", String(pid), "/t", "/f"]];
}

function endAll(): void {
  for (const child of running) {
    spawnSync(...taskkill(child), { windowsHide: true });
  }
}

/**
 * Watches over a child's tree, and returns the function that ends it. There is no gentle way:
 * Windows finds a tree by its root, so the root must not be given time to leave first.
 */
export function windowsTree(child: ChildProcess): () => Promise<void> {
  if (!process.listeners("exit").includes(endAll)) {
    process.on("exit", endAll);
  }
  running.add(child);
  // From then on its id may be another program's.
  child.once("exit", () => running.delete(child));
  return async (): Promise<void> => {
    if (running.has(child)) {
      await new Promise((done) => execFile(...taskkill(child), { windowsHide: true }, done));
    }
  };
}
