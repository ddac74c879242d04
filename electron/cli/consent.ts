import { stillInForce } from "../../shared/carry-over.ts";
import { NATIVE_CODE } from "../../shared/extension.ts";
import { Refusal } from "../../shared/failure.ts";
import { namedParts, partTitle } from "../../shared/part-names.ts";
import { isInstructionPack } from "../../shared/requirements.ts";
import type { Boundary, Review } from "../../shared/review.ts";
import { count } from "../../shared/wording.ts";
import { refKey } from "../../shared/workspace.ts";
import type { Consent, Yes } from "../engine/api/decide.ts";
import { checkApprovable, type OpenReview } from "../engine/api/review.ts";
import {
  type AccessOptions,
  accessWith,
  changesAccess,
  refuseAccessOptions,
} from "./access-options.ts";
import { canAsk, declined } from "./ask.ts";
import { askReading, HOW_TO_READ } from "./ask-reading.ts";
import { type GlobalOptions, suggestion } from "./invocation.ts";
import { section } from "./output/layout.ts";
import { briefLines, reviewLines } from "./output/review.ts";
import { type Line, print } from "./output/terminal.ts";
import { firstTicks, type Tick, tickLines, ticksAfter } from "./ticks.ts";

const MAX_NAMED_PARTS = 2;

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
    `${partTitle(id)} has a high-severity finding, and is offered only with --accept-risk <reason>.`,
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

function partsText(names: string[]): string {
  return names.length > MAX_NAMED_PARTS ? count(names.length, "part") : names.join(" and ");
}

/** All that a yes does besides approving the bytes, as nothing else is asked. */
function effectsOf(review: Review, ticks: Tick[], newKey?: string): string[] {
  const on = ticks.filter(({ isOn }) => isOn);
  const ids = new Set(on.map(({ boundary }) => boundary.id));
  const off = namedParts(review)
    .filter(({ boundary }) => !boundary.approved && !ids.has(boundary.id))
    .map(({ name }) => `the ${name}`);
  const unconfined = on.filter(
    ({ boundary }) => boundary.leftToAgent || boundary.confinement?.access.confined === false,
  );
  const caveat = on.length === 1 ? " (not confined)" : ` (${unconfined.length} not confined)`;
  const onText = partsText(on.map(({ name }) => `the ${name}`));
  return [
    ...(newKey ? [`trusting the key ${newKey} in this workspace`] : []),
    ...(on.length > 0 ? [`switching on ${onText}${unconfined.length > 0 ? caveat : ""}`] : []),
    ...(off.length > 0 ? [`leaving off ${partsText(off)}`] : []),
  ];
}

export function reviewText(shown: OpenReview, { full }: ConsentOptions): Line[] {
  return full ? reviewLines(shown) : briefLines(shown);
}

export interface MoreLines {
  /** The parts that start out ticked, besides those that were approved before. */
  startOn?: Boundary[];
  afterReview: Line[];
  beforeYes(consent: Consent): Line[];
}

/** A review on screen, whose ticks a person may still change. */
interface Offered {
  shown: OpenReview;
  /** False when what was typed is not about the ticks. */
  take(typed: string): boolean;
  /** It holds the hashes that were shown, and no others. */
  consent(): Consent;
  effects(): string[];
}

/** Prints the review and its ticks, and asks nothing. */
export function offerConsent(
  opened: OpenReview,
  options: ConsentOptions,
  more?: MoreLines,
): Offered {
  const shown = withChosenAccess(opened, options);
  const { review } = shown;
  const { signature, digest } = review;
  const { trustPublisher: offeredKeys = [], trustCode = false, acceptRisk } = options;
  print([...reviewText(shown, options), ...(more?.afterReview ?? [])]);
  checkApprovable(shown);

  const needsKey = signature.status === "valid" && !review.publisherTrusted;
  const newKey = needsKey && offeredKeys.length === 0 ? signature.fingerprint : undefined;
  const offered = review.boundaries
    .filter(({ id, approved }) => !approved && !isInstructionPack(review, id))
    .filter(({ sealing }) => sealing?.state !== "unavailable")
    .filter((boundary) => mayAskAbout(boundary, options));
  let ticks = firstTicks(shown, offered, [
    ...(trustCode ? [NATIVE_CODE] : []),
    ...(more?.startOn ?? []).map(({ id }) => id),
  ]);

  function consent(): Consent {
    const boundaries = ticks
      .filter(({ isOn }) => isOn)
      .map(({ boundary: { id, hash, confinement }, carried }) => {
        const access = changesAccess(options) ? confinement?.access : undefined;
        return { id, hash, ...carried?.terms, acceptRisk, ...(access && { access }) };
      });
    return { digest, boundaries, publishers: newKey ? [newKey] : offeredKeys };
  }
  function choiceLines(): Line[] {
    const chosen = consent();
    const lingering = stillInForce(review, chosen.boundaries);
    return [
      ...tickLines(ticks),
      ...section("Stays off", lingering),
      ...(more?.beforeYes(chosen) ?? []),
    ];
  }
  function take(typed: string): boolean {
    const next = ticksAfter(ticks, typed);
    if (next !== undefined) {
      ticks = next;
      print(choiceLines());
    }
    return next !== undefined;
  }

  print(choiceLines());
  return { shown, take, consent, effects: () => effectsOf(review, ticks, newKey) };
}

/** Shows the review and asks once. */
export async function askConsent(
  opened: OpenReview,
  options: ConsentOptions,
  verb: "Enable" | "Update" | "Roll back" | "Adopt" = "Enable",
  more?: MoreLines,
): Promise<Consent> {
  const { shown, take, consent, effects } = offerConsent(opened, options, more);
  const { review } = shown;
  print(["", HOW_TO_READ]);
  const question = (): string =>
    `${[`${verb} ${review.id} with exactly these bytes`, ...effects()].join(", ")}?`;
  if (!(await askReading(shown, { question, take }))) {
    throw declined({ extension: refKey(review), digest: review.digest });
  }
  return consent();
}
