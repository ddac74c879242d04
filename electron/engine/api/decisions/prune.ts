import { basename, dirname, join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Clutter, isTidy } from "../../../../shared/clutter.ts";
import { withLock } from "../../base/files/lock.ts";
import { namesIn } from "../../base/files/names-in.ts";
import { removeFile, rename } from "../../base/files/retry.ts";
import { clearStaging, removeTree, stagingPath } from "../../base/files/staging.ts";
import type { Workspace } from "../../base/workspace.ts";
import { cachedBy } from "../../sources/cache.ts";
import { readLogLines } from "../../state/change/log.ts";
import { allLogPaths } from "../../state/change/log-path.ts";
import { appendToJournal } from "../../state/journal/journal.ts";
import { allRecordsAt } from "../../state/ledger.ts";
import { sealedNames } from "../../state/store.ts";
import { describeTrashed, readAllTrash, type Trashed } from "../../state/workspace/trash.ts";
import { readRemoved } from "../../trust/removed.ts";
import type { Context, Plan } from "../decide.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
const SEALED_NAME = /^[0-9a-f]{64}(-[0-9a-f]{16})?$/;

/** A ledger that cannot be read might name any copy, so it refuses the whole search. */
export function copiesInUse(
  home: string,
  staying: Trashed[],
  apartFrom: string[] = [],
): Set<string> {
  const parent = join(home, "workspaces");
  const records = namesIn(parent)
    .filter((name) => !name.startsWith(".") && !apartFrom.includes(join(parent, name)))
    .flatMap((name) => allRecordsAt(join(parent, name, "ledger.json")));
  const removed = staying.flatMap(({ entry }) => readRemoved(home, entry)?.record ?? []);
  return new Set(sealedNames(home, [...records, ...removed]));
}

/** Of every workspace, since they share the store, and a deleted project's trash has no other way out. */
export function findClutter(home: string, trashDays: number): Clutter {
  const cutoff = Math.max(0, Date.now() - trashDays * DAY_MS);
  return {
    ...clutterWith(home, ({ note }) => Date.parse(note.trashedAt) <= cutoff),
    downloads: { files: cachedBy(cutoff).length, writtenBy: new Date(cutoff).toISOString() },
  };
}

/** The trash that stays keeps its sealed copies, since it may be put back as it was. */
function clutterWith(
  home: string,
  isChosen: (trashed: Trashed) => boolean,
): Omit<Clutter, "downloads"> {
  const awaited = awaitedTrash(home);
  const goes = (each: Trashed): boolean => isChosen(each) && !awaited.has(each.entry);
  const all = readAllTrash(home);
  const old = all.filter(goes);
  const inUse = copiesInUse(
    home,
    all.filter((each) => !goes(each)),
  );
  return {
    sealedCopies: namesIn(join(home, "store")).filter(
      (name) => SEALED_NAME.test(name) && !inUse.has(name),
    ),
    trash: old.map((each) => ({ ...describeTrashed(each), workspace: each.note.workspace })),
  };
}

/** A change that was cut off, and whose project is out of reach, still needs these back. */
function awaitedTrash(home: string): Set<string> {
  const lines = allLogPaths(home).flatMap(readLogLines);
  const trashed = lines.filter((line) => line.kind === "trashed");
  return new Set(trashed.map(({ to }) => basename(dirname(to))));
}

/** Renamed first, so that a crash leaves no half of it under its own name. */
async function discard(home: string, path: string): Promise<void> {
  const aside = stagingPath(home);
  rename(path, aside);
  removeTree(aside);
  // Lets the lock's heartbeat run.
  await nextTurn();
}

/** Deletes for good what was shown, as far as it is still clutter. */
export function prune(workspace: Workspace, shown: Clutter): Promise<Clutter> {
  const { home } = workspace;
  return withLock(home, async () => {
    const shownCopies = new Set(shown.sealedCopies);
    const shownTrash = new Set(shown.trash.map(({ entry }) => entry));
    const { trash, ...now } = clutterWith(home, ({ entry }) => shownTrash.has(entry));
    const sealedCopies = now.sealedCopies.filter((name) => shownCopies.has(name));

    clearStaging(home);
    for (const name of sealedCopies) {
      await discard(home, join(home, "store", name));
    }
    for (const { entry } of trash) {
      await discard(home, join(home, "trash", entry));
    }
    const cached = cachedBy(Date.parse(shown.downloads.writtenBy));
    for (const path of cached) {
      removeFile(path);
    }
    const downloads = { ...shown.downloads, files: cached.length };
    const deleted = { sealedCopies, trash, downloads };
    if (!isTidy(deleted)) {
      appendToJournal(workspace, [{ kind: "pruned", detail: {} }]);
    }
    return deleted;
  });
}

export function planPruning(
  { workspace }: Context,
  trashDays: number,
): Plan<true, Clutter> & { clutter: Clutter } {
  const clutter = findClutter(workspace.home, trashDays);
  return { clutter, carryOut: () => prune(workspace, clutter) };
}
