import { refKey } from "../../../shared/workspace.ts";
import { type Attestation, signReview } from "../../engine/api/attest.ts";
import { defaultKeyPath, loadKey } from "../../engine/base/keys/signing-key.ts";
import type { Workspace } from "../../engine/base/workspace.ts";
import { assertSignatureHolds } from "../../engine/formats/package.ts";
import { journalRefusals } from "../../engine/state/journal/journal.ts";
import { readLedger } from "../../engine/state/ledger.ts";
import { requireBoundary } from "../../engine/trust/boundaries.ts";
import { SlotIndex } from "../../engine/trust/find.ts";
import { reviewInstalled } from "../../engine/trust/review.ts";
import { ask, canAsk, requireYes } from "../ask.ts";
import { pinRequired } from "../consent.ts";
import { type GlobalOptions, suggestion, workspaceOf } from "../invocation.ts";
import { section } from "../output/layout.ts";
import { reviewLines } from "../output/review.ts";
import { print, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";

interface AttestOptions extends GlobalOptions {
  accept?: string;
  boundary?: string[];
  key?: string;
  name?: string;
}

async function attestationFor(
  workspace: Workspace,
  id: string,
  options: AttestOptions,
): Promise<Attestation> {
  const { accept, boundary: named = [], name } = options;
  if (accept !== undefined) {
    return { digest: accept, boundaries: named, name };
  }
  const ledger = readLedger(workspace);
  const slot = new SlotIndex(workspace, ledger).require(id);
  if (!canAsk(options)) {
    throw pinRequired(`\`${suggestion(options, "review", id)}\``);
  }
  const shown = await reviewInstalled(workspace, ledger, slot);
  const { digest, boundaries: declared } = shown.review;
  const extension = refKey(slot);
  const boundaries = named.map((each) => requireBoundary(declared, extension, each).id);
  print(reviewLines(shown));
  assertSignatureHolds(shown.current);
  for (const boundary of declared.filter((each) => !named.includes(each.id))) {
    if (await ask(`Have you reviewed ${boundary.id} as well?`)) {
      boundaries.push(boundary.id);
    }
  }
  await requireYes(`Sign your review of exactly these bytes of ${slot.id}?`, { extension, digest });
  return { digest, boundaries, name };
}

export function attest(id: string, options: AttestOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  return journalRefusals(workspace, "attest", async () => {
    const key = loadKey(options.key ?? defaultKeyPath());
    const attestation = await attestationFor(workspace, id, options);
    const signed = await signReview(workspace, id, attestation, key);
    const covered = signed.boundaries.map((boundary) => boundary.id);
    return {
      json: signed,
      lines: () => [
        [styled("green", "Signed"), ` your review of ${signed.id}. Commit ${signed.file}`],
        `Your fingerprint, for teammates to trust: ${signed.fingerprint}`,
        ...section("Boundaries that it covers", covered),
        ...section("Boundaries that it does not cover", signed.unsigned),
      ],
    };
  });
}
