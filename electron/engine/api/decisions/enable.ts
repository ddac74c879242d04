import type { Workspace } from "../../base/workspace.ts";
import type { Transaction } from "../../state/change/transaction.ts";
import { assertSwitchedOn } from "../../state/codework-settings/slots.ts";
import { readLedger } from "../../state/ledger.ts";
import { openInstalled } from "../../state/workspace/installed.ts";
import type { Slot } from "../../state/workspace/slots.ts";
import type { Consent } from "../../trust/approve.ts";
import { SlotIndex } from "../../trust/find.ts";
import { selectionOf } from "../../trust/requirements/selection.ts";
import { type OpenReview, reviewInstalled } from "../../trust/review.ts";
import type { Context, Joinable, Plan } from "../decide.ts";
import { withPackages } from "../packages/review.ts";
import { type Enabled, takeIn } from "../take-in.ts";
import { transact } from "../transact.ts";

export interface EnableRequest extends Consent {
  /** `<id>`, `skill:<id>` or `plugin:<id>`. */
  name: string;
}

/** One for each name. Undefined leaves that one as it is. */
export type Consents = (Consent | undefined)[];

export interface EnablingPlan extends Plan<Consents, Enabled[]>, Joinable<Consents> {
  /** One review at a time, in the order of the names. */
  show(): AsyncIterable<OpenReview>;
}

export async function enableWithin(
  transaction: Transaction,
  installed: Slot,
  consent: Consent,
): Promise<Enabled> {
  assertSwitchedOn(installed.declared);
  const opened = await openInstalled(transaction.workspace, installed);
  return (await takeIn(transaction, { opened, installed, consent })).extension;
}

async function enableEach(transaction: Transaction, requests: EnableRequest[]): Promise<Enabled[]> {
  const { workspace, ledger } = transaction;
  const index = new SlotIndex(workspace, ledger);
  const rows: Enabled[] = [];
  for (const request of requests) {
    rows.push(await enableWithin(transaction, index.require(request.name), request));
    await transaction.keepLock();
  }
  // A later one may be what an earlier one requires.
  return rows.map((row) =>
    row.standing ? { ...row, standing: selectionOf(workspace, ledger, row) } : row,
  );
}

/** Approves all of them or none. Each is hashed again under the lock, and those bytes are sealed. */
export function enableExtensions(
  workspace: Workspace,
  requests: EnableRequest[],
): Promise<Enabled[]> {
  return transact(workspace, (transaction) => enableEach(transaction, requests));
}

export function planEnabling(context: Context, names: string[]): EnablingPlan {
  const { workspace } = context;
  const named = (consents: Consents): EnableRequest[] =>
    consents.flatMap((consent, index) => (consent ? { ...consent, name: names[index] ?? "" } : []));
  return {
    show(): AsyncIterable<OpenReview> {
      const ledger = readLedger(workspace);
      const index = new SlotIndex(workspace, ledger);
      const slots = names.map((name) => index.require(name));
      return (async function* reviews(): AsyncGenerator<OpenReview> {
        for (const slot of slots) {
          yield await withPackages(context, await reviewInstalled(workspace, ledger, slot));
        }
      })();
    },
    carryOut: (consents) => enableExtensions(workspace, named(consents)),
    within: async (transaction, consents) =>
      (await enableEach(transaction, named(consents))).map((extension) => ({
        extension,
        trash: null,
      })),
  };
}
