import { join } from "node:path";
import type { TrustedPublisher } from "../../../shared/workspace.ts";
import { readState } from "../base/files/read-state.ts";
import { listWorktrees } from "../base/git-worktree.ts";
import { holderOf } from "../base/kin.ts";
import type { Workspace } from "../base/workspace.ts";
import type { LedgerFile, LedgerRecord } from "./ledger-schema.ts";
import validate from "./ledger-schema.ts?guard";
import { ledgerKey, recordsSeenFrom, recordsToStore } from "./worktree-records.ts";

export { ledgerKey };

/** Version 2 only adds to version 1, so that is read as it is, and saved as 2 at the next change. */
const VERSION = 2;

/** All that one workspace has approved and trusts. It lives in Plugseal's home. */
export interface Ledger {
  /** By `ledgerKey`. */
  records: Map<string, LedgerRecord>;
  /** By fingerprint. */
  publishers: Map<string, TrustedPublisher>;
  /** By fingerprint. */
  reviewers: Map<string, { fingerprint: string; trustedAt: string }>;
}

export function ledgerPath(workspace: Workspace): string {
  return join(holderOf(workspace).stateFolder, "ledger.json");
}

function readFile(path: string): LedgerFile | undefined {
  return readState<LedgerFile>(path, { version: VERSION, validate });
}

/** The project's records and those of all its worktrees. */
export function allRecordsAt(path: string): LedgerRecord[] {
  const file = readFile(path);
  return [file?.extensions ?? [], ...Object.values(file?.worktrees ?? {})].flat();
}

export function readLedger(workspace: Workspace): Ledger {
  return readLedgerAt(ledgerPath(workspace), workspace.worktree?.id);
}

export function readLedgerAt(path: string, worktree?: string): Ledger {
  const file = readFile(path);
  return {
    records: recordsSeenFrom(file, worktree),
    publishers: new Map(file?.publishers.map((publisher) => [publisher.fingerprint, publisher])),
    reviewers: new Map(file?.reviewers?.map((reviewer) => [reviewer.fingerprint, reviewer])),
  };
}

/** What was approved for a worktree goes once git has removed that. */
function storedFor(workspace: Workspace): LedgerFile | undefined {
  const file = readFile(ledgerPath(workspace));
  if (file?.worktrees === undefined) {
    return file;
  }
  const known = new Set(listWorktrees(holderOf(workspace).root).map(({ id }) => id));
  const kept = Object.entries(file.worktrees).filter(([id]) => known.has(id));
  return { ...file, worktrees: Object.fromEntries(kept) };
}

/** Call it under the lock, since it builds on what is stored. */
export function ledgerFile(workspace: Workspace, ledger: Ledger): LedgerFile {
  return {
    version: VERSION,
    workspace: holderOf(workspace).root,
    ...recordsToStore(storedFor(workspace), ledger.records, workspace.worktree),
    publishers: [...ledger.publishers.values()],
    reviewers: [...ledger.reviewers.values()],
  };
}
