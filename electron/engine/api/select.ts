import type { ExtensionRef } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import { joinHints, suggest } from "../../../shared/hint.ts";
import type { Selection } from "../../../shared/requirements.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Workspace } from "../base/workspace.ts";
import { checkedReason } from "../review/risk.ts";
import type { Transaction } from "../state/change/transaction.ts";
import { type Ledger, ledgerKey } from "../state/ledger.ts";
import type { LedgerRecord } from "../state/ledger-schema.ts";
import { openInstalled, summarize } from "../state/workspace/installed.ts";
import type { Slot } from "../state/workspace/slots.ts";
import { SlotIndex } from "../trust/find.ts";
import { presentSelection } from "../trust/requirements/in-service.ts";
import { recordedSummary } from "../trust/requirements/selection.ts";
import { transact } from "./transact.ts";

const RULE_ID = /^[a-z0-9]+(-[a-z0-9]+)*$/;
const MAX_RULE_ID = 128;

export interface Decided extends ExtensionRef {
  /** False when it was so already, and nothing was written. */
  changed: boolean;
  standing?: Selection;
}

/** A folder that came with a clone has no record yet. The one that it gets approves nothing. */
async function compositeRecord(
  { workspace, ledger }: Transaction,
  slot: Slot,
): Promise<LedgerRecord> {
  const { kind, id, location } = slot;
  const record = slot.record ?? {
    kind,
    id,
    location,
    imported: summarize(await openInstalled(workspace, slot)),
    enabled: false,
    boundaries: [],
  };
  if (recordedSummary(record)?.bundle === undefined) {
    throw new Refusal(
      "unsupported-format",
      `${id} is not of a format that is selected or declined.`,
      joinHints(suggest("Enable it.", "enable", slot), suggest("Or disable it.", "disable", slot)),
    );
  }
  ledger.records.set(ledgerKey(slot), record);
  return record;
}

async function decide(
  workspace: Workspace,
  name: string,
  change: (record: LedgerRecord, transaction: Transaction) => void,
): Promise<Decided> {
  const { slot, changed } = await transact(workspace, async (transaction) => {
    const slot = new SlotIndex(workspace, transaction.ledger).require(name);
    change(await compositeRecord(transaction, slot), transaction);
    return { slot, changed: transaction.journal.length > 0 };
  });
  return {
    kind: slot.kind,
    id: slot.id,
    changed,
    standing: await presentSelection(workspace, slot),
  };
}

/** Says that the plugin is wanted. It approves nothing, and enables nothing. */
export function select(workspace: Workspace, name: string): Promise<Decided> {
  return decide(workspace, name, (record, { journal }) => {
    if (!record.selected) {
      record.selected = true;
      journal.push({ kind: "selected", detail: { extension: refKey(record) } });
    }
  });
}

/** Drops the local origin only. Its source, or a plugin that requires it, may still select it. */
export function unselect(workspace: Workspace, name: string): Promise<Decided> {
  return decide(workspace, name, (record, { journal }) => {
    if (record.selected) {
      record.selected = undefined;
      journal.push({ kind: "unselected", detail: { extension: refKey(record) } });
    }
  });
}

function assertRuleId(ledger: Ledger, own: LedgerRecord, ruleId: string): void {
  if (ruleId.length > MAX_RULE_ID || !RULE_ID.test(ruleId)) {
    throw new Refusal(
      "usage",
      `A rule id is up to ${MAX_RULE_ID} lower-case letters, digits and single hyphens.`,
      "Choose one such as no-network-tools.",
    );
  }
  for (const other of ledger.records.values()) {
    if (other !== own && other.declined?.ruleId === ruleId) {
      const message = `The rule ${ruleId} already declines ${other.id}.`;
      throw new Refusal("name-taken", message, "Choose another rule id.");
    }
  }
}

/** Keeps the selection and the approvals, and takes the plugin out of service. */
export function decline(
  workspace: Workspace,
  name: string,
  rule: { ruleId: string; reason: string },
): Promise<Decided> {
  return decide(workspace, name, (record, { ledger, journal }) => {
    const { ruleId } = rule;
    const reason = checkedReason(rule.reason);
    assertRuleId(ledger, record, ruleId);
    record.declined = { ruleId, reason, declinedAt: new Date().toISOString() };
    journal.push({ kind: "declined", detail: { extension: refKey(record), rule: ruleId, reason } });
  });
}

export function undecline(workspace: Workspace, name: string): Promise<Decided> {
  return decide(workspace, name, (record, { journal }) => {
    if (record.declined !== undefined) {
      const detail = { extension: refKey(record), rule: record.declined.ruleId };
      record.declined = undefined;
      journal.push({ kind: "undeclined", detail });
    }
  });
}
