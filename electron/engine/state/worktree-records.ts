import { foldName } from "../base/snapshot/portable-name.ts";
import type { LedgerFile, LedgerRecord } from "./ledger-schema.ts";

/**
 * A project and its git worktrees have one ledger. A worktree sees the project's records, and has
 * one of its own only for bytes that the project does not have. A yes to those stays in the
 * worktree. A disable or a revocation reaches every record of that extension.
 */
type Stored = Pick<LedgerFile, "extensions" | "worktrees">;

type Records = Map<string, LedgerRecord>;

export function ledgerKey({ kind, id }: Pick<LedgerRecord, "kind" | "id">): string {
  return `${kind}:${foldName(id)}`;
}

function byKey(records: LedgerRecord[] = []): Records {
  return new Map(records.map((record) => [ledgerKey(record), record]));
}

function sameApproval(a: LedgerRecord, b: LedgerRecord): boolean {
  const [first, second] = [a, b].map(({ approval, imported }) => (approval ?? imported)?.digest);
  return first === second && a.location === b.location;
}

/** An import of other bytes leaves the approval as it was, and may switch it off. */
function sameBytes(a: LedgerRecord, b: LedgerRecord): boolean {
  return sameApproval(a, b) && a.imported?.digest === b.imported?.digest;
}

/** Without an id, the project's. */
export function recordsSeenFrom(stored: Stored | undefined, id?: string): Records {
  const records = byKey(stored?.extensions);
  for (const [key, own] of byKey(id === undefined ? [] : stored?.worktrees?.[id])) {
    const shared = records.get(key);
    records.set(key, shared === undefined ? own : { ...own, settings: shared.settings });
  }
  return records;
}

function revokedIds(record: LedgerRecord): string[] {
  return (record.ended ?? []).filter(({ by }) => by === "revoke").map(({ id }) => id);
}

/** Takes from `other` whatever the change from `before` to `after` took away. */
function withdraw(other: LedgerRecord, before: LedgerRecord, after: LedgerRecord): void {
  if (before.enabled && !after.enabled && sameBytes(before, after)) {
    other.enabled = false;
  }
  for (const id of revokedIds(after).filter((each) => !revokedIds(before).includes(each))) {
    other.boundaries = other.boundaries.filter((boundary) => boundary.id !== id);
    other.ended = [...(other.ended ?? []).filter((each) => each.id !== id), { id, by: "revoke" }];
  }
}

/** Whether the worktree has approved the project's bytes, and imported no others since. */
function isBack(shared: LedgerRecord, own: LedgerRecord): boolean {
  const isAwaiting = own.imported !== undefined && own.imported.digest !== own.approval?.digest;
  return sameBytes(shared, own) || (sameApproval(shared, own) && !isAwaiting);
}

function rejoined(shared: LedgerRecord, own: LedgerRecord): LedgerRecord {
  const given = own.boundaries.filter(({ earlier }) => earlier === undefined);
  const isOther = ({ id }: { id: string }): boolean => !given.some((each) => each.id === id);
  return {
    ...shared,
    enabled: true,
    approval: shared.approval ?? own.approval,
    boundaries: [...shared.boundaries.filter(isOther), ...given],
    ended: shared.ended?.filter(isOther),
  };
}

function keep(shared: Records, own: Records, record: LedgerRecord, isBare: boolean): void {
  const key = ledgerKey(record);
  const projects = shared.get(key);
  const isSame = projects !== undefined && sameBytes(projects, record);
  // A bare repository has no checkout from which a new extension would be missing.
  if (projects === undefined ? isBare : isSame && !own.has(key)) {
    shared.set(key, record);
    own.delete(key);
  } else if (projects && record.enabled && isBack(projects, record)) {
    shared.set(key, rejoined(projects, record));
    own.delete(key);
  } else {
    own.set(key, record);
    if (projects !== undefined) {
      projects.settings = record.settings;
    }
  }
}

/** What to store once the project, or one of its worktrees, has changed the records that it sees. */
export function recordsToStore(
  stored: Stored | undefined,
  records: Records,
  worktree?: { id: string; isBare: boolean },
): Stored {
  const entries = Object.entries(stored?.worktrees ?? {});
  const owned = new Map(entries.map(([id, list]) => [id, byKey(list)]));
  if (worktree === undefined && owned.size === 0) {
    return { extensions: [...records.values()] };
  }
  const seen = recordsSeenFrom(structuredClone(stored), worktree?.id);
  const shared = worktree === undefined ? records : byKey(stored?.extensions);
  const own = (worktree && owned.get(worktree.id)) ?? byKey();
  for (const [key, after] of records) {
    const before = seen.get(key);
    if (JSON.stringify(before) === JSON.stringify(after)) {
      continue;
    }
    for (const other of [shared, ...owned.values()].flatMap((each) => each.get(key) ?? [])) {
      if (before !== undefined && other !== after) {
        withdraw(other, before, after);
      }
    }
    if (worktree !== undefined) {
      keep(shared, own, after, worktree.isBare);
    }
  }
  for (const key of [...seen.keys()].filter((each) => !records.has(each))) {
    for (const holder of own.has(key) ? [own] : [shared, ...owned.values()]) {
      holder.delete(key);
    }
  }
  if (worktree !== undefined) {
    owned.set(worktree.id, own);
  }
  const lists = [...owned].flatMap(([id, each]) =>
    each.size > 0 ? [[id, [...each.values()]]] : [],
  );
  return {
    extensions: [...shared.values()],
    worktrees: lists.length > 0 ? Object.fromEntries(lists) : undefined,
  };
}
