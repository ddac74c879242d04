import { Refusal } from "../../../shared/failure.ts";
import { suggest } from "../../../shared/hint.ts";
import { refKey, type TrustedPublisher } from "../../../shared/workspace.ts";
import type { Workspace } from "../base/workspace.ts";
import { readLedger } from "../state/ledger.ts";
import { transact } from "./transact.ts";

/** Also disables what the key signed, and returns those extensions. */
export function revokePublisher(workspace: Workspace, given: string): Promise<string[]> {
  return transact(workspace, async ({ ledger, journal }) => {
    const trusted = ledger.publishers.get(given.toLowerCase());
    if (trusted === undefined) {
      throw new Refusal(
        "not-found",
        `This workspace trusts no key with the fingerprint ${given}.`,
        suggest("See the keys that it trusts.", "publishers"),
      );
    }
    const { fingerprint, name } = trusted;
    ledger.publishers.delete(fingerprint);
    journal.push({ kind: "publisher-revoked", detail: { publisher: name, fingerprint } });

    const signed = [...ledger.records.values()].filter(
      (record) => record.enabled && record.approval?.signer === fingerprint,
    );
    for (const record of signed) {
      record.enabled = false;
      journal.push({ kind: "disabled", detail: { extension: refKey(record), fingerprint } });
    }
    return signed.map(refKey);
  });
}

export function listPublishers(workspace: Workspace): TrustedPublisher[] {
  return [...readLedger(workspace).publishers.values()];
}
