import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { ExtensionRef } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import { partTitle } from "../../../../shared/part-names.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { sign, toBase64 } from "../../base/keys/ed25519.ts";
import { defaultKeyPath, loadKey, type SigningKey } from "../../base/keys/signing-key.ts";
import { withoutLitter } from "../../base/snapshot/earlier-digest.ts";
import type { Workspace } from "../../base/workspace.ts";
import { assertSignatureHolds, type Package } from "../../formats/package.ts";
import { examine } from "../../review/examine.ts";
import type { LedgerRecord } from "../../state/ledger-schema.ts";
import { openInstalled } from "../../state/workspace/installed.ts";
import { prepareFolders } from "../../state/workspace/layout.ts";
import { assertAccepted } from "../../trust/accept.ts";
import { type Answer, pinnedBoundary, requireBoundary } from "../../trust/boundaries.ts";
import { SlotIndex } from "../../trust/find.ts";
import type { OpenReview } from "../../trust/review.ts";
import { hasRealFolder, writeCommitted } from "../../trust/team/committed-file.ts";
import { nextMoment } from "../../trust/team/lapse.ts";
import {
  recordBy,
  recordFile,
  recordFolder,
  reviewPayload,
} from "../../trust/team/review-record.ts";
import type { ReviewRecord } from "../../trust/team/review-record-schema.ts";
import isRecord from "../../trust/team/review-record-schema.ts?guard";
import { writeWithdrawal } from "../../trust/team/withdrawals.ts";
import type { Context, Plan } from "../decide.ts";
import { hidesPackages } from "../packages/unseen.ts";
import { reviewToApprove } from "../review.ts";
import { transact } from "../transact.ts";

/** What a reviewer vouches for. The digest fixes the hash of each boundary. */
export interface Attestation {
  digest: string;
  boundaries: string[];
  /** As the review showed them. Without these, a server is signed with its approved packages. */
  shown?: Answer[];
  /** The reviewer's, as they want it shown. */
  name?: string;
  /** As `expiryOf` gives it. */
  expiresAt?: string;
}

export interface Attested extends ExtensionRef {
  digest: string;
  boundaries: ReviewRecord["boundaries"];
  /** The boundaries that the review leaves out. */
  unsigned: string[];
  fingerprint: string;
  file: string;
  expiresAt?: string;
  /** The file that withdraws the review which this one narrows. */
  withdrawal?: string;
}

/** The hash that covers a server's packages: as they were shown, or else as they are approved. */
function packagesHash(
  record: LedgerRecord | undefined,
  opened: Package,
  id: string,
  { shown }: Attestation,
): string | undefined {
  const own = requireBoundary(examine(opened).boundaries, refKey(opened.extension), id);
  const seen = shown?.find((each) => each.id === id && each.hash !== own.hash);
  if (seen === undefined && hidesPackages(record, opened, own)) {
    throw new Refusal(
      "approval-required",
      `${partTitle(id)} runs packages, and nothing says which ones you reviewed.`,
      suggest("Approve them first, and then sign.", "approve", opened.extension, id),
    ).about({ extension: refKey(opened.extension), boundary: id });
  }
  const approved = record?.boundaries.find((each) => each.id === id && each.hash === own.hash);
  return (seen ?? approved?.packages)?.hash;
}

function signedRecord(
  opened: Package,
  attestation: Attestation,
  key: SigningKey,
  signedAt: string,
  packagesOf: (boundary: string) => string | undefined,
): ReviewRecord {
  const { kind, id } = opened.extension;
  const boundaries = [...new Set(attestation.boundaries)].sort().map((each) => {
    const { hash } = requireBoundary(examine(opened).boundaries, refKey(opened.extension), each);
    return { id: each, hash, packages: packagesOf(each) };
  });
  const { digest } = opened.snapshot;
  const name = attestation.name?.trim() || undefined;
  const { expiresAt } = attestation;
  const { publicKey } = key;
  const statement = {
    version: 2 as const,
    kind,
    id,
    digest,
    boundaries,
    name,
    signedAt,
    expiresAt,
    publicKey,
  };
  if (!isRecord({ ...statement, signature: "" })) {
    const message = "A reviewer's name is one line of at most 100 characters.";
    throw new Refusal("usage", message, "Shorten it, or leave it out.");
  }
  return { ...statement, signature: toBase64(sign(reviewPayload(statement), key.seed)) };
}

/** Whether putting the earlier record back would vouch for more, or for longer. */
function narrows(record: ReviewRecord, earlier: ReviewRecord): boolean {
  const { digest, expiresAt, boundaries } = record;
  const endsSooner =
    expiresAt !== undefined && !(earlier.expiresAt && earlier.expiresAt <= expiresAt);
  const coversLess = earlier.boundaries.some(
    ({ id, packages }) =>
      !boundaries.some((each) => each.id === id && (!packages || each.packages === packages)),
  );
  return digest === earlier.digest && (endsSooner || coversLess);
}

/** Signs a review of an installed extension, replacing this key's earlier one. It approves nothing. */
export function signReview(
  workspace: Workspace,
  name: string,
  attestation: Attestation,
  key: SigningKey,
): Promise<Attested> {
  return transact(workspace, async (transaction) => {
    const { ledger, journal } = transaction;
    const slot = new SlotIndex(workspace, ledger).require(name);
    const opened = await openInstalled(workspace, slot);
    assertAccepted(opened, [attestation.digest]);
    assertSignatureHolds(opened);
    // Under the digest that every teammate can arrive at.
    const portable = { ...opened, snapshot: withoutLitter(opened.snapshot) };
    const { fingerprint } = key;
    const earlier = recordBy(workspace, slot, fingerprint);
    const now = nextMoment(workspace, slot, fingerprint);
    // After the withdrawal that may go with it.
    const record = signedRecord(portable, attestation, key, new Date(now + 1).toISOString(), (id) =>
      packagesHash(slot.record, opened, id, attestation),
    );

    const file = recordFile(slot, fingerprint);
    // A teammate's checkout must not convert the line endings of what was signed.
    await prepareFolders(workspace, slot);
    if (!hasRealFolder(workspace, recordFolder(slot))) {
      mkdirSync(join(workspace.root, recordFolder(slot)), { recursive: true });
    }
    await writeCommitted(transaction, file, record);

    const { kind, id, digest, boundaries, expiresAt } = record;
    const replaced = { kind, id, digest, withdrawnAt: new Date(now).toISOString() };
    const isNarrower = earlier !== undefined && narrows(record, earlier);
    const withdrawal = isNarrower ? await writeWithdrawal(transaction, replaced, key) : undefined;
    journal.push({
      kind: "review-signed",
      detail: { extension: refKey(slot), digest, fingerprint },
    });
    const all = examine(opened).boundaries.map((boundary) => boundary.id);
    const unsigned = all.filter((each) => !attestation.boundaries.includes(each));
    return { kind, id, digest, boundaries, unsigned, fingerprint, file, expiresAt, withdrawal };
  });
}

export interface AttestationPlan extends Plan<Attestation, Attested> {
  /** Of the key that would sign. */
  fingerprint: string;
  /** Refuses hashes that are not those of the review. */
  check(shown: OpenReview, digest: string, boundaries: Answer[]): void;
  /** Refuses a boundary among these that the extension does not have. */
  show(boundaries?: string[]): Promise<OpenReview>;
}

export function planAttestation(
  context: Context,
  { name, keyFile = defaultKeyPath() }: { name: string; keyFile?: string },
): AttestationPlan {
  const key = loadKey(keyFile);
  return {
    fingerprint: key.fingerprint,
    check({ current, review }: OpenReview, digest: string, boundaries: Answer[]): void {
      assertAccepted(current, [digest]);
      for (const answer of boundaries) {
        pinnedBoundary(review.boundaries, review, answer);
      }
    },
    async show(boundaries: string[] = []): Promise<OpenReview> {
      const shown = await reviewToApprove(context, name);
      for (const id of boundaries) {
        requireBoundary(shown.review.boundaries, refKey(shown.review), id);
      }
      return shown;
    },
    carryOut: (attestation) => signReview(context.workspace, name, attestation, key),
  };
}
