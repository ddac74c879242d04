import { type BigIntStats, statSync } from "node:fs";
import { dirname } from "node:path";

/** What a folder keeps when it is renamed, and what no copy, clone or archive of it gets. */
export interface Identity {
  device: string;
  inode: string;
  /** In nanoseconds. It tells the folder from a later one that is given its inode. */
  born?: string;
}

/** Where the system cannot be asked for birth times, Node gives the time of the last change. */
function knowsBirths(folder: string, stats: BigIntStats): boolean {
  const parent = dirname(folder);
  return (
    stats.birthtimeNs !== stats.ctimeNs ||
    (parent !== folder && knowsBirths(parent, statSync(parent, { bigint: true })))
  );
}

/** Undefined unless a folder is there. */
export function identityOf(folder: string): Identity | undefined {
  const stats = statSync(folder, { bigint: true, throwIfNoEntry: false });
  if (!stats?.isDirectory()) {
    return undefined;
  }
  const hasBirth = stats.birthtimeNs > 0n && knowsBirths(folder, stats);
  const born = hasBirth ? { born: String(stats.birthtimeNs) } : {};
  return { device: String(stats.dev), inode: String(stats.ino), ...born };
}

/** For two looks at one path. The device is left out, since a restart can renumber it. */
export function isUnreplaced(before: Identity, now: Identity): boolean {
  const isDated = before.born !== undefined && now.born !== undefined;
  return before.inode === now.inode && (!isDated || before.born === now.born);
}

/** For two paths. A snapshot of a disk differs only in its device, and an inode alone is reused. */
export function isSameFolder(before: Identity, now: Identity): boolean {
  const { device, inode, born } = before;
  return born !== undefined && born === now.born && inode === now.inode && device === now.device;
}
