import { accessSummary } from "../../shared/access.ts";
import { carriedOver, staysOff } from "../../shared/carry-over.ts";
import { NATIVE_CODE } from "../../shared/extension.ts";
import { Refusal } from "../../shared/failure.ts";
import { namedParts } from "../../shared/part-names.ts";
import { isInstructionPack } from "../../shared/requirements.ts";
import type { Boundary } from "../../shared/review.ts";
import { refKey } from "../../shared/workspace.ts";
import type { Consent, Yes } from "../engine/api/decide.ts";
import { boundaryNeededBy, checkApprovable, type OpenReview } from "../engine/api/review.ts";
import {
  type AccessOptions,
  accessWith,
  changesAccess,
  refuseAccessOptions,
} from "./access-options.ts";
import { canAsk, requireYes } from "./ask.ts";
import { askReading, HOW_TO_READ } from "./ask-reading.ts";
import { type GlobalOptions, suggestion } from "./invocation.ts";
import { carriedLines } from "./output/changes-text.ts";
import { briefLines, reviewLines } from "./output/review.ts";
import { type Line, print } from "./output/terminal.ts";

export interface ConsentOptions extends GlobalOptions, AccessOptions {
  full?: boolean;
  trustPublisher?: string[];
  trustCode?: boolean;
  acceptRisk?: string;
}

export interface PinOptions extends ConsentOptions {
  accept?: string;
  acceptCommand?: string;
}

export function pinnedConsent(digest: string, options: ConsentOptions): Consent {
  refuseAccessOptions(options, "A digest alone sets no access.");
  const { trustPublisher: publishers = [], trustCode } = options;
  return { digest, boundaries: [], publishers, trustCode };
}

/** What a script gave beforehand. Undefined when it gave neither a digest nor a command hash. */
export function pinnedAnswer(options: PinOptions): Yes<"install"> | undefined {
  const { accept, acceptCommand: commandHash } = options;
  const consent = accept === undefined ? undefined : pinnedConsent(accept, options);
  return (consent ?? commandHash) === undefined ? undefined : { consent, commandHash };
}

/** --json and no pin asks for the review alone, which writes nothing. */
export function onlyReviews(options: PinOptions): boolean {
  return options.json === true && pinnedAnswer(options) === undefined;
}

export function pinRequired(review: string, what: string = "digest"): Refusal {
  return new Refusal(
    "approval-required",
    `There is no terminal to ask on, and no --accept names the ${what} to approve.`,
    `Read ${review}, then repeat this command with --accept <${what}>.`,
  );
}

/** `review` is the command that shows what a script would have to pin. */
export function assertCanAsk(options: GlobalOptions, review: string[], what?: string): void {
  if (!canAsk(options)) {
    throw pinRequired(`\`${suggestion(options, ...review)}\``, what);
  }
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

/** The review, with the access that the options give to all code that awaits approval. */
function withChosenAccess(shown: OpenReview, options: AccessOptions): OpenReview {
  if (!changesAccess(options)) {
    return shown;
  }
  const { review } = shown;
  const answers = review.boundaries.flatMap(({ id, hash, approved, confinement, sealing }) =>
    confinement && !approved && sealing?.state !== "unavailable"
      ? [{ id, hash, access: accessWith(options, confinement.access) }]
      : [],
  );
  if (answers.length === 0) {
    refuseAccessOptions(options, `${review.id} has no code to confine that awaits approval.`);
  }
  const chosen = new Map(
    checkApprovable(shown, answers).map(({ boundary }) => [boundary.id, boundary]),
  );
  const boundaries = review.boundaries.map((each) => chosen.get(each.id) ?? each);
  return { ...shown, review: { ...review, boundaries } };
}

/** Shows the review and asks. The answer holds the hashes that were shown, and no others. */
export async function askConsent(
  opened: OpenReview,
  options: ConsentOptions,
  verb: "Enable" | "Update" | "Roll back" | "Adopt" = "Enable",
  more?: { afterReview: Line[]; beforeYes(consent: Consent): Line[] },
): Promise<Consent> {
  const shown = withChosenAccess(opened, options);
  const { review } = shown;
  const { signature, digest } = review;
  const { trustPublisher: offeredKeys = [], trustCode = false, acceptRisk } = options;
  const subject = { extension: refKey(review), digest };
  const ask = (question: string): Promise<boolean> => askReading(shown, question);
  const names = new Map(namedParts(review).map(({ boundary, name }) => [boundary.id, name]));
  const nameOf = (id: string): string => `the ${names.get(id) ?? id}`;
  print([...(options.full ? reviewLines(shown) : briefLines(shown)), ...(more?.afterReview ?? [])]);
  checkApprovable(shown);
  print(["", HOW_TO_READ]);

  const consent: Consent = { digest, boundaries: [], publishers: [...offeredKeys] };
  if (signature.status === "valid" && !review.publisherTrusted && offeredKeys.length === 0) {
    await requireYes(`Trust the key ${signature.fingerprint} in this workspace?`, subject, ask);
    consent.publishers.push(signature.fingerprint);
  }
  const carried = new Map(carriedOver(review).map((each) => [each.boundary.id, each]));
  const offered = review.boundaries
    .filter(({ id, approved }) => !approved && !isInstructionPack(review, id))
    .filter(({ sealing }) => sealing?.state !== "unavailable")
    .filter((boundary) => mayAskAbout(boundary, options));
  for (const { id, hash, confinement } of offered) {
    const tool = boundaryNeededBy(shown, id);
    const settled = [...review.boundaries.filter((each) => each.approved), ...consent.boundaries];
    if (tool !== undefined && !settled.some((each) => each.id === tool)) {
      print(["", `Not offered: ${nameOf(id)}, because it needs ${nameOf(tool)}.`]);
      continue;
    }
    const isNative = id === NATIVE_CODE;
    const access = changesAccess(options) ? confinement?.access : undefined;
    const name = nameOf(id);
    const named = access ? `${name} (${accessSummary(access)})` : name;
    const label =
      confinement?.access.confined === false ? `${name}, which is not confined,` : named;
    const terms = carried.get(id)?.terms;
    if (
      terms !== undefined ||
      (isNative && trustCode) ||
      (await ask(`Approve ${label} as well? You can do that later.`))
    ) {
      consent.boundaries.push({ id, hash, ...terms, acceptRisk, ...(access && { access }) });
    }
  }
  const kept = consent.boundaries.flatMap(({ id }) => carried.get(id) ?? []);
  print([...carriedLines(kept), ...(more?.beforeYes(consent) ?? [])]);
  const trustsCode = consent.boundaries.some(({ id }) => id === NATIVE_CODE);
  const native = review.boundaries.find(({ id }) => id === NATIVE_CODE)?.confinement?.access;
  const manner = native?.confined ? "confined" : "unconfined";
  const withCode = trustsCode ? `, and let its code run ${manner}` : "";
  const off = staysOff(review, consent.boundaries);
  const without = off.length > 0 ? `, leaving off ${off.join(", ")}` : "";
  const question = `${verb} ${review.id} with exactly these bytes${withCode}${without}?`;
  await requireYes(question, subject, ask);
  return consent;
}
