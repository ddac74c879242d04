import { Refusal } from "../../../shared/failure.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Package } from "../formats/package.ts";
import { type Transaction, transact } from "../state/change/transaction.ts";
import { sameHash } from "./accept.ts";

/** A valid signature shows integrity only. Its key must be trusted already, or be offered now. */
export function requireTrust(transaction: Transaction, opened: Package, offered: string[]): void {
  const { signature, publisher = "", id } = opened.extension;
  if (signature.status !== "valid" || transaction.ledger.publishers.has(signature.fingerprint)) {
    return;
  }
  const { fingerprint } = signature;
  if (!offered.some((each) => sameHash(each, fingerprint))) {
    throw new Refusal(
      "publisher-untrusted",
      `${id} is signed with a key that this workspace does not trust: ${fingerprint}`,
      "Check the fingerprint with the publisher, then pass it as --trust-publisher.",
    ).about({ extension: refKey(opened.extension), digest: opened.snapshot.digest, fingerprint });
  }
  const trustedAt = new Date().toISOString();
  transaction.ledger.publishers.set(fingerprint, { fingerprint, name: publisher, trustedAt });
  transaction.journal.push({ kind: "publisher-trusted", detail: { publisher, fingerprint } });
}

/** Also disables what the key signed, and returns those extensions. */
export function revokePublisher(workspace: Workspace, given: string): Promise<string[]> {
  return transact(workspace, async ({ ledger, journal }) => {
    const trusted = ledger.publishers.get(given.toLowerCase());
    if (trusted === undefined) {
      throw new Refusal(
        "not-found",
        `This workspace trusts no key with the fingerprint ${given}.`,
        "Run `plugseal publishers` to see the keys that it trusts.",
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
