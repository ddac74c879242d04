import { join } from "node:path";
import type { ExtensionRef } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import { LOCKFILE } from "../../../shared/team.ts";
import { exists } from "../base/files/exists.ts";
import { announce } from "../base/notices.ts";
import type { Workspace } from "../base/workspace.ts";
import { followLedger } from "../delivery/followers.ts";
import { runTransaction, type Transaction } from "../state/change/transaction.ts";
import { ledgerKey } from "../state/ledger.ts";
import type { LedgerRecord } from "../state/ledger-schema.ts";
import { enabledInPersonal, namesakeNotice } from "../trust/namesakes.ts";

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

/** An extension that a change disabled or removed, with what is left of its record. */
interface Ended {
  ref: ExtensionRef;
  record?: LedgerRecord;
}

function announceNamesakes({ personal }: Workspace, ended: Ended[]): void {
  const others = personal || ended.length === 0 ? undefined : enabledInPersonal();
  for (const { ref, record } of ended.filter((each) => others?.has(ledgerKey(each.ref)))) {
    announce(namesakeNotice(ref, record));
  }
}

/** Runs one change. The lockfile changes with it, and the agents' deliveries follow its commit. */
export async function transact<Value>(
  workspace: Workspace,
  change: (transaction: Transaction) => Promise<Value>,
): Promise<Value> {
  const followers = { beforeCommit: followLockfile, afterCommit: followLedger };
  let ended: Ended[] = [];
  const value = await runTransaction(workspace, followers, async (transaction) => {
    const { records } = transaction.ledger;
    const enabled = [...records.values()].filter((record) => record.enabled);
    const result = await change(transaction);
    ended = enabled
      .map((ref) => ({ ref, record: records.get(ledgerKey(ref)) }))
      .filter(({ record }) => !record?.enabled);
    return result;
  });
  announceNamesakes(workspace, ended);
  return value;
}
