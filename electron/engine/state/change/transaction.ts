import { setImmediate as nextTurn } from "node:timers/promises";
import { type Lock, withLock } from "../../base/files/lock.ts";
import { clearStaging, removeTree } from "../../base/files/staging.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { stateText, writeStateText } from "../../base/files/write-state.ts";
import { kinOf } from "../../base/kin.ts";
import { announce } from "../../base/notices.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import type { Workspace } from "../../base/workspace.ts";
import { appendToJournal, type JournalEntry, noteUndone } from "../journal/journal.ts";
import { type Ledger, ledgerFile, ledgerPath, readLedger } from "../ledger.ts";
import { assertRealFolders } from "../workspace/layout.ts";
import { ChangeLog } from "./log.ts";
import { type AfterCommit, recover } from "./recover.ts";

/** What is derived from the ledger. Each runs under the lock, and must not take it again. */
export interface Followers {
  /** Adds steps of its own to the change. */
  beforeCommit(transaction: Transaction): Promise<void>;
  /** The commit stands whatever happens here. */
  afterCommit: AfterCommit;
}

export interface Transaction {
  workspace: Workspace;
  /** Read under the lock. Change it in place. */
  ledger: Ledger;
  /** What happened. With no entry, nothing is written. */
  journal: JournalEntry[];
  /** What is done to other files, so that it can be taken back if there is no commit. */
  log: ChangeLog;
  /** Folders of Plugseal's own that are needed only to take the change back. They go once it stands. */
  spent: string[];
  /** Lets the lock's heartbeat run. A long loop calls it once a round. */
  keepLock(): Promise<void>;
}

async function commit(transaction: Transaction, lock: Lock): Promise<void> {
  const { workspace, ledger, journal, log } = transaction;
  const text = stateText(ledgerFile(workspace, ledger));
  log.noteCommit(sha256(text));
  // The journal goes first, so that no approval can exist without its record.
  appendToJournal(workspace, journal);
  lock.assertHeld();
  await writeStateText(ledgerPath(workspace), text).catch((error: unknown) => {
    noteUndone(workspace);
    throw error;
  });
}

/** If this fails too, the log stays and the next run tries again. */
async function abandon(log: ChangeLog): Promise<void> {
  try {
    await log.rollBack();
    log.end();
  } catch (error) {
    announce(expectedFailure(error));
  }
}

/** Runs one change under the lock. Writing the ledger is its commit point. */
export function runTransaction<Value>(
  workspace: Workspace,
  { beforeCommit, afterCommit }: Followers,
  change: (transaction: Transaction) => Promise<Value>,
): Promise<Value> {
  return withLock(workspace.home, async (lock) => {
    assertRealFolders(workspace);
    // A change that was cut off is judged by the ledger, which a project shares with its worktrees.
    for (const each of [workspace, ...kinOf(workspace)]) {
      await recover(each, lock, afterCommit);
    }
    clearStaging(workspace.home);
    const ledger = readLedger(workspace);
    const log = ChangeLog.begin(workspace, lock);
    const transaction: Transaction = {
      workspace,
      ledger,
      journal: [],
      log,
      spent: [],
      keepLock: nextTurn,
    };
    let value: Value;
    try {
      value = await change(transaction);
      if (transaction.journal.length > 0) {
        await beforeCommit(transaction);
        await commit(transaction, lock);
      }
    } catch (error) {
      await abandon(log);
      throw error;
    }
    if (transaction.journal.length > 0) {
      await afterCommit(workspace, lock);
    }
    for (const folder of transaction.spent) {
      removeTree(folder);
    }
    log.end();
    return value;
  });
}
