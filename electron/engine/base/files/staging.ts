import { randomUUID } from "node:crypto";
import { chmodSync, lstatSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Snapshot } from "../snapshot/snapshot.ts";
import { exists } from "./exists.ts";
import { namesIn } from "./names-in.ts";
import { atPath } from "./system-error.ts";

const STAGING_NAME = /^\.staging-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

export function stagingPath(parent: string): string {
  return join(parent, `.staging-${randomUUID()}`);
}

function unlockFolders(path: string): void {
  if (lstatSync(path).isDirectory()) {
    chmodSync(path, 0o700);
    for (const name of readdirSync(path)) {
      unlockFolders(join(path, name));
    }
  }
}

/** Only for what Plugseal owns. A user's folder, once copied, may hold read-only folders. */
export function removeTree(path: string): void {
  if (!exists(path)) {
    return;
  }
  const options = { recursive: true, force: true, maxRetries: 3 };
  try {
    rmSync(path, options);
  } catch {
    unlockFolders(path);
    rmSync(path, options);
  }
}

/** Deletes what a killed process left behind. Only safe under the lock. */
export function clearStaging(parent: string): void {
  const names = namesIn(parent);
  for (const name of names.filter((each) => STAGING_NAME.test(each))) {
    removeTree(join(parent, name));
  }
}

/** Writes a snapshot to a new folder in `parent` for `publish` to rename. Leaves nothing behind. */
export async function withStaged<Value>(
  parent: string,
  snapshot: Snapshot,
  access: "writable" | "read-only",
  publish: (staged: string) => Promise<Value>,
): Promise<Value> {
  const staged = stagingPath(parent);
  const writeBits = access === "writable" ? 0o200 : 0;
  try {
    const made = new Set<string>();
    for (const file of snapshot.files.values()) {
      const path = join(staged, file.path);
      const mode = (file.executable ? 0o555 : 0o444) | writeBits;
      if (!made.has(dirname(path))) {
        mkdirSync(dirname(path), { recursive: true });
        made.add(dirname(path));
      }
      atPath(path, () => writeFileSync(path, file.bytes, { mode, flag: "wx" }));
    }
    return await publish(staged);
  } finally {
    removeTree(staged);
  }
}
