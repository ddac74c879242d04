import { Refusal } from "../../shared/failure.ts";
import { refKey } from "../../shared/workspace.ts";
import { assertSignatureHolds } from "../engine/formats/package.ts";
import type { OpenReview } from "../engine/review/review.ts";
import type { Consent } from "../engine/trust/approve.ts";
import { ask, requireYes } from "./ask.ts";
import { reviewLines } from "./output/review.ts";
import { print } from "./output/terminal.ts";

export function pinRequired(review: string, what: string = "digest"): Refusal {
  return new Refusal(
    "approval-required",
    `There is no terminal to ask on, and no --accept names the ${what} to approve.`,
    `Read ${review}, then repeat this command with --accept <${what}>.`,
  );
}

/** Shows the review and asks. The answer holds the hashes that were shown, and no others. */
export async function askConsent(
  shown: OpenReview,
  offeredKeys: string[],
  verb: "Enable" | "Update" = "Enable",
): Promise<Consent> {
  const { review } = shown;
  const { signature, digest } = review;
  const subject = { extension: refKey(review), digest };
  print(reviewLines(shown));
  assertSignatureHolds(shown.current);

  const consent: Consent = { digest, boundaries: [], publishers: [...offeredKeys] };
  if (signature.status === "valid" && !review.publisherTrusted && offeredKeys.length === 0) {
    await requireYes(`Trust the key ${signature.fingerprint} in this workspace?`, subject);
    consent.publishers.push(signature.fingerprint);
  }
  for (const { id, hash } of review.boundaries.filter((each) => !each.approved)) {
    if (await ask(`Approve ${id} as well? You can do that later.`)) {
      consent.boundaries.push({ id, hash });
    }
  }
  await requireYes(`${verb} ${review.id} with exactly these bytes?`, subject);
  return consent;
}
