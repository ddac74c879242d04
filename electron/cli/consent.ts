import { Refusal } from "../../shared/failure.ts";
import { isInstructionPack } from "../../shared/requirements.ts";
import type { Boundary } from "../../shared/review.ts";
import { refKey } from "../../shared/workspace.ts";
import { assertSignatureHolds } from "../engine/formats/package.ts";
import type { Consent } from "../engine/trust/approve.ts";
import { toolBoundaryOf } from "../engine/trust/boundaries.ts";
import type { CommandHashAnswer } from "../engine/trust/command-hash.ts";
import { NATIVE_CODE } from "../engine/trust/native-code.ts";
import type { OpenReview } from "../engine/trust/review.ts";
import { ask, requireYes } from "./ask.ts";
import type { GlobalOptions } from "./invocation.ts";
import { reviewLines } from "./output/review.ts";
import { print } from "./output/terminal.ts";

export interface ConsentOptions extends GlobalOptions {
  trustPublisher?: string[];
  trustCode?: boolean;
  acceptRisk?: string;
}

export interface PinOptions extends ConsentOptions {
  accept?: string;
  acceptCommand?: string;
}

export function pinnedConsent(digest: string, options: ConsentOptions): Consent {
  const { trustPublisher: publishers = [], trustCode } = options;
  return { digest, boundaries: [], publishers, trustCode };
}

export function commandHashAnswer(
  action: CommandHashAnswer["action"],
  { acceptCommand: hash }: PinOptions,
): CommandHashAnswer | undefined {
  return hash === undefined ? undefined : { hash, action };
}

export function pinRequired(review: string, what: string = "digest"): Refusal {
  return new Refusal(
    "approval-required",
    `There is no terminal to ask on, and no --accept names the ${what} to approve.`,
    `Read ${review}, then repeat this command with --accept <${what}>.`,
  );
}

/** A yes alone would not approve a member with a high-severity finding, so it says what would. */
export function mayAskAbout({ id, risks }: Boundary, { acceptRisk }: ConsentOptions): boolean {
  if (risks === undefined || acceptRisk !== undefined) {
    return true;
  }
  print([
    "",
    `${id} has a high-severity finding, and is offered only with --accept-risk <reason>.`,
  ]);
  return false;
}

/** Shows the review and asks. The answer holds the hashes that were shown, and no others. */
export async function askConsent(
  shown: OpenReview,
  options: ConsentOptions,
  verb: "Enable" | "Update" | "Roll back" = "Enable",
): Promise<Consent> {
  const { review } = shown;
  const { signature, digest } = review;
  const { trustPublisher: offeredKeys = [], trustCode = false, acceptRisk } = options;
  const subject = { extension: refKey(review), digest };
  print(reviewLines(shown));
  assertSignatureHolds(shown.current);

  const consent: Consent = { digest, boundaries: [], publishers: [...offeredKeys] };
  if (signature.status === "valid" && !review.publisherTrusted && offeredKeys.length === 0) {
    await requireYes(`Trust the key ${signature.fingerprint} in this workspace?`, subject);
    consent.publishers.push(signature.fingerprint);
  }
  const offered = review.boundaries
    .filter(({ id, approved }) => !approved && !isInstructionPack(review, id))
    .filter((boundary) => mayAskAbout(boundary, options));
  for (const { id, hash } of offered) {
    const tool = toolBoundaryOf(shown.current, id);
    const settled = [...review.boundaries.filter((each) => each.approved), ...consent.boundaries];
    if (tool !== undefined && !settled.some((each) => each.id === tool)) {
      print(["", `${id} is not offered, because it needs ${tool}.`]);
      continue;
    }
    const isNative = id === NATIVE_CODE;
    const label = isNative ? `${id}, which is not sandboxed,` : id;
    if (
      (isNative && trustCode) ||
      (await ask(`Approve ${label} as well? You can do that later.`))
    ) {
      consent.boundaries.push({ id, hash, acceptRisk });
    }
  }
  const trustsCode = consent.boundaries.some(({ id }) => id === NATIVE_CODE);
  const withCode = trustsCode ? ", and let its code run with no sandbox" : "";
  await requireYes(`${verb} ${review.id} with exactly these bytes${withCode}?`, subject);
  return consent;
}
