import {
  lstatSync,
  lutimesSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { stagingPath } from "../../../base/files/staging.ts";
import { ifPresent, ifReachable } from "../../../base/files/system-error.ts";
import { sha256 } from "../../../base/snapshot/hash.ts";
import { namesIn } from "../../confinement/programs.ts";
import { foldName, startingWith } from "../../tools/protected-names.ts";
import { readLeftFile } from "./left-file.ts";
import { notePath, type Owner, ownHomeOf } from "./owner.ts";

/**
 * Plugins keep their state in `.claude/*.local.md`, and replace it by renaming. A folder that
 * allows that would also allow a first `settings.json`, so a hook has a stand-in, and those files
 * alone are carried between the two.
 */
export interface StateFolders {
  shared: string;
  own: string;
  /** How each file stood in both when they last agreed. */
  record: string;
}

type Stamps = [shared: string, own: string];

export function stateFoldersOf(owner: Owner): StateFolders {
  return {
    shared: join(owner.session, ".claude"),
    own: join(ownHomeOf(owner), "projects", sha256(owner.session).slice(0, 16)),
    record: notePath(owner, "state"),
  };
}

export function isStateFile(folder: string, name: string): boolean {
  return (
    /^[^.].*\.local\.md$/.test(name) &&
    startingWith(foldName(name)).length === 0 &&
    ifReachable(() => lstatSync(join(folder, name)))?.isFile() !== false
  );
}

function stampOf(path: string): string {
  const stats = lstatSync(path, { bigint: true, throwIfNoEntry: false });
  return stats === undefined ? "" : `${stats.ino} ${stats.size} ${stats.mtimeNs}`;
}

/** By renaming, which follows no link that the hook left at the target. */
function carry(from: string, to: string): void {
  const stats = lstatSync(from, { throwIfNoEntry: false });
  const bytes = readLeftFile(from);
  if (stats === undefined) {
    rmSync(to, { force: true });
  } else if (bytes !== undefined && !readLeftFile(to)?.equals(bytes)) {
    const staged = stagingPath(dirname(to));
    writeFileSync(staged, bytes, { flag: "wx", mode: stats.mode & 0o666 });
    lutimesSync(staged, stats.atime, stats.mtime);
    renameSync(staged, to);
  }
}

/** Where both sides changed a file, the project's wins. */
export function exchangeState({ shared, own, record }: StateFolders): void {
  const lines = ifPresent(() => readFileSync(record, "utf8"));
  const before = new Map<string, Stamps>(JSON.parse(lines ?? "[]"));
  const after = new Map<string, Stamps>();
  for (const name of new Set([...namesIn(shared), ...namesIn(own)])) {
    if (isStateFile(shared, name) && isStateFile(own, name)) {
      const [theirs, its] = [join(shared, name), join(own, name)];
      const [theirsWas, itsWas] = before.get(name) ?? ["", ""];
      if (stampOf(theirs) !== theirsWas) {
        carry(theirs, its);
      } else if (stampOf(its) !== itsWas) {
        carry(its, theirs);
      }
      after.set(name, [stampOf(theirs), stampOf(its)]);
    }
  }
  mkdirSync(dirname(record), { recursive: true, mode: 0o700 });
  const staged = stagingPath(dirname(record));
  writeFileSync(staged, JSON.stringify([...after]), { mode: 0o600 });
  renameSync(staged, record);
}
