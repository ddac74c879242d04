import type { ExtensionRef } from "../../../shared/extension.ts";
import type { Failure } from "../../../shared/failure.ts";
import { suggestIn } from "../../../shared/hint.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import { personalWorkspace, type Workspace } from "../base/workspace.ts";
import { formatById } from "../formats/table.ts";
import { ledgerKey, readLedger } from "../state/ledger.ts";
import type { LedgerRecord } from "../state/ledger-schema.ts";

// What becomes of Personal's extension of an id while the project's is out of service.

/** Whether a project's record keeps Personal's extension out, in service or not. */
export function keepsItsId(record: LedgerRecord | undefined): boolean {
  return record?.approval !== undefined && formatById(record.approval.format).keepsItsId === true;
}

/** By `ledgerKey`, the ids that the user disabled in this project, Personal's extension included. */
export function switchedOffIn(workspace: Workspace): Set<string> {
  const records = workspace.personal ? [] : [...readLedger(workspace).records.values()];
  return new Set(records.filter((each) => !each.enabled && keepsItsId(each)).map(ledgerKey));
}

/** By `ledgerKey`. Personal reports a ledger of its own that cannot be read. */
export function enabledInPersonal(): Set<string> {
  try {
    const records = [...readLedger(personalWorkspace()).records.values()];
    return new Set(records.filter(({ enabled }) => enabled).map(ledgerKey));
  } catch (error) {
    expectedFailure(error);
    return new Set();
  }
}

export function namesakeText({ id }: ExtensionRef, record: LedgerRecord | undefined): string {
  return keepsItsId(record)
    ? `Personal's ${id} does not take its place here.`
    : `Personal's ${id} is enabled, and serves this project in its place.`;
}

/** For an extension that is out of service in a project, and enabled in Personal. */
export function namesakeNotice(ref: ExtensionRef, record: LedgerRecord | undefined): Failure {
  const message = `This project's ${ref.id} is out of service. ${namesakeText(ref, record)}`;
  const hint = suggestIn({ personal: true }, "Switch Personal's off everywhere.", "disable", ref);
  return { code: "personal-namesake", message, hint };
}
