import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { withLock } from "../files/lock.ts";
import { clearStaging } from "../files/staging.ts";
import { followLedger } from "../workspace/followers.ts";
import { assertRealFolders, OWN_FOLDERS } from "../workspace/layout.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { appendToJournal, type JournalEntry } from "./journal.ts";
import { type Ledger, readLedger, writeLedger } from "./ledger.ts";

export interface Transaction {
  workspace: Workspace;
  /** Read under the lock. Change it in place. */
  ledger: Ledger;
  /** What happened. With no entry, nothing is written. */
  journal: JournalEntry[];
  /** Steps that take back what was done to folders, run last first if there is no commit. */
  undo: (() => Promise<void> | void)[];
  /** Lets the lock's heartbeat run. A long loop calls it once a round. */
  keepLock(): Promise<void>;
}

async function commit<Value>(
  transaction: Transaction,
  change: (transaction: Transaction) => Promise<Value>,
  assertHeld: () => void,
): Promise<Value> {
  const { workspace, ledger, journal, undo } = transaction;
  try {
    const value = await change(transaction);
    if (journal.length > 0) {
      assertHeld();
      // The journal goes first, so that no approval can exist without its record.
      appendToJournal(workspace, journal);
      await writeLedger(workspace, ledger);
    }
    return value;
  } catch (error) {
    for (const step of undo.toReversed()) {
      await step();
    }
    throw error;
  }
}

/** Runs one change under the lock. Writing the ledger is its commit point. */
export function transact<Value>(
  workspace: Workspace,
  change: (transaction: Transaction) => Promise<Value>,
): Promise<Value> {
  return withLock(workspace.home, async ({ assertHeld }) => {
    assertRealFolders(workspace);
    clearStaging(workspace.home);
    for (const folder of OWN_FOLDERS) {
      clearStaging(join(workspace.root, folder));
    }
    const ledger = readLedger(workspace);
    const transaction: Transaction = {
      workspace,
      ledger,
      journal: [],
      undo: [],
      keepLock: nextTurn,
    };
    const value = await commit(transaction, change, assertHeld);
    if (transaction.journal.length > 0) {
      await followLedger(workspace, transaction.journal);
    }
    return value;
  });
}
