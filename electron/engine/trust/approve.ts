import { Refusal } from "../../../shared/failure.ts";
import { refKey } from "../../../shared/workspace.ts";
import { assertSignatureHolds, type Package } from "../formats/package.ts";
import { examine } from "../review/examine.ts";
import type { Transaction } from "../state/change/transaction.ts";
import { ledgerKey } from "../state/ledger.ts";
import type { Approval, LedgerRecord } from "../state/ledger-schema.ts";
import { sealSnapshot } from "../state/store.ts";
import { summarize } from "../state/workspace/installed.ts";
import type { Slot } from "../state/workspace/slots.ts";
import { assertAccepted, sameHash } from "./accept.ts";
import { type Answer, approveBoundaries, dropStaleBoundaries } from "./boundaries.ts";
import { keyChangeOf } from "./key-change.ts";
import { selectionOf } from "./requirements/selection.ts";

/** What a person said yes to. Every part is, or is tied to, a hash that they were shown. */
export interface Consent {
  digest: string;
  boundaries: Answer[];
  /** Fingerprints of signing keys to trust from now on. */
  publishers: string[];
  /** Whether any native code of this digest may run. */
  trustCode?: boolean;
}

function approvalOf(opened: Package): Approval {
  const { signature } = opened.extension;
  const files = [...opened.snapshot.files.values()];
  return {
    ...summarize(opened),
    approvedAt: new Date().toISOString(),
    executables: files.filter((file) => file.executable).map((file) => file.path),
    signer: signature.status === "valid" ? signature.fingerprint : undefined,
    parts: examine(opened).boundaries.map(({ id, kind, hash }) => ({ id, kind, hash })),
  };
}

/** Everything that can refuse an approval of the content, so that it can run before any write. */
export function checkConsent(transaction: Transaction, opened: Package, consent: Consent): void {
  assertAccepted(opened, [consent.digest]);
  assertSignatureHolds(opened);
  requireTrust(transaction, opened, consent.publishers);
}

/** Whoever enables a composite plugin wants it, so it is selected locally unless something selects it. */
function selectIfUnwanted({ workspace, ledger, journal }: Transaction, record: LedgerRecord): void {
  if (
    record.approval?.bundle !== undefined &&
    selectionOf(workspace, ledger, record)?.origins.length === 0
  ) {
    record.selected = true;
    journal.push({ kind: "selected", detail: { extension: refKey(record) } });
  }
}

/** Seals the bytes that were checked, and records the approval. */
export async function recordApproval(
  transaction: Transaction,
  slot: Slot,
  opened: Package,
  pins: Answer[],
  event: "enabled" | "updated" = "enabled",
): Promise<LedgerRecord> {
  const { kind, id, location } = slot;
  const approval = approvalOf(opened);
  const record: LedgerRecord = {
    ...(slot.record ?? { kind, id, location, boundaries: [] }),
    approval,
    // An update leaves the switch as it was.
    enabled: event === "enabled" || slot.record?.enabled === true,
  };
  const detail = { extension: refKey(slot), digest: approval.digest, fingerprint: approval.signer };
  const { previousFingerprint } = keyChangeOf(transaction.ledger, opened.extension) ?? {};
  transaction.journal.push({ kind: event, detail: { ...detail, previousFingerprint } });
  dropStaleBoundaries(record, opened, slot.record?.approval);
  approveBoundaries(transaction, record, opened, pins);
  await sealSnapshot(transaction.workspace.home, approval, opened.snapshot);
  transaction.ledger.records.set(ledgerKey(slot), record);
  if (event === "enabled") {
    selectIfUnwanted(transaction, record);
  }
  return record;
}

/** A valid signature shows integrity only. Its key must be trusted already, or be offered now. */
function requireTrust(transaction: Transaction, opened: Package, offered: string[]): void {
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
