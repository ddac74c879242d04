import { join } from "node:path";
import { Refusal } from "../../../shared/failure.ts";
import { LOCKFILE } from "../../../shared/team.ts";
import { exists } from "../base/files/exists.ts";
import { announce } from "../base/notices.ts";
import type { Workspace } from "../base/workspace.ts";
import { followLedger } from "../delivery/followers.ts";
import { runTransaction, type Transaction } from "../state/change/transaction.ts";

/** A lockfile that cannot be understood is left alone, and does not stop the change. */
async function followLockfile(transaction: Transaction): Promise<void> {
  try {
    if (exists(join(transaction.workspace.root, LOCKFILE))) {
      await (await import("../trust/team/follow.ts")).followInLockfile(transaction);
    }
  } catch (error) {
    if (!(error instanceof Refusal)) {
      throw error;
    }
    announce(error.toFailure());
  }
}

/** Runs one change. The lockfile changes with it, and the agents' deliveries follow its commit. */
export function transact<Value>(
  workspace: Workspace,
  change: (transaction: Transaction) => Promise<Value>,
): Promise<Value> {
  const followers = { beforeCommit: followLockfile, afterCommit: followLedger };
  return runTransaction(workspace, followers, change);
}
