import { Refusal } from "../../shared/failure.ts";
import { refKey } from "../../shared/workspace.ts";
import { assertSignatureHolds } from "../engine/formats/package.ts";
import type { OpenReview } from "../engine/review/review.ts";
import type { Consent } from "../engine/trust/approve.ts";
import { NATIVE_CODE } from "../engine/trust/native-code.ts";
import type { SurfacePin } from "../engine/trust/surface.ts";
import { ask, requireYes } from "./ask.ts";
import type { GlobalOptions } from "./invocation.ts";
import { reviewLines } from "./output/review.ts";
import { print } from "./output/terminal.ts";

export interface ConsentOptions extends GlobalOptions {
  trustPublisher?: string[];
  trustCode?: boolean;
}

export interface PinOptions extends ConsentOptions {
  accept?: string;
  acceptCommand?: string;
}

export function pinnedConsent(digest: string, options: ConsentOptions): Consent {
  const { trustPublisher: publishers = [], trustCode } = options;
  return { digest, boundaries: [], publishers, trustCode };
}

export function surfacePin(
  action: SurfacePin["action"],
  { acceptCommand: hash }: PinOptions,
): SurfacePin | undefined {
  return hash === undefined ? undefined : { hash, action };
}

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
  options: ConsentOptions,
  verb: "Enable" | "Update" = "Enable",
): Promise<Consent> {
  const { review } = shown;
  const { signature, digest } = review;
  const { trustPublisher: offeredKeys = [], trustCode = false } = options;
  const subject = { extension: refKey(review), digest };
  print(reviewLines(shown));
  assertSignatureHolds(shown.current);

  const consent: Consent = { digest, boundaries: [], publishers: [...offeredKeys] };
  if (signature.status === "valid" && !review.publisherTrusted && offeredKeys.length === 0) {
    await requireYes(`Trust the key ${signature.fingerprint} in this workspace?`, subject);
    consent.publishers.push(signature.fingerprint);
  }
  for (const { id, hash } of review.boundaries.filter((each) => !each.approved)) {
    const isNative = id === NATIVE_CODE;
    const label = isNative ? `${id}, which is not sandboxed,` : id;
    if (
      (isNative && trustCode) ||
      (await ask(`Approve ${label} as well? You can do that later.`))
    ) {
      consent.boundaries.push({ id, hash });
    }
  }
  const trustsCode = consent.boundaries.some(({ id }) => id === NATIVE_CODE);
  const withCode = trustsCode ? ", and let its code run with no sandbox" : "";
  await requireYes(`${verb} ${review.id} with exactly these bytes${withCode}?`, subject);
  return consent;
}
