import { suggest } from "../../../shared/hint.ts";
import { statedTogether } from "../../../shared/hook-access.ts";
import { hashApproves } from "../../../shared/packages.ts";
import type { NamedPart } from "../../../shared/part-names.ts";
import { partTitle } from "../../../shared/part-names.ts";
import type { Finding, Review } from "../../../shared/review.ts";
import {
  type FindingGroup,
  type ReviewSummary,
  summarize,
  TEAM_WORDS,
  type TeamStanding,
} from "../../../shared/review-summary.ts";
import { count, formatNumber } from "../../../shared/wording.ts";
import { advice } from "./hints.ts";
import { columns, indented, quoted, section, shortened } from "./layout.ts";
import { localToolLines } from "./local-tool-text.ts";
import { programLines } from "./program-text.ts";
import {
  contributionRows,
  hooksAccessLines,
  identityRows,
  keyChangeLines,
  leftOutLines,
  omissionLines,
  placeOf,
  severitySpan,
  standingSpan,
  termLines,
  warningLines,
} from "./review-text.ts";
import { signedReviewLines } from "./team-text.ts";
import { type Line, type Span, styled } from "./terminal.ts";

// How much is shown before the rest is folded away. Commands and high findings never are.
const MAX_PLACES = 3;
const MAX_HOSTS = 12;
const MAX_TEXT_LINES = 20;

const TEAM_SPANS: Record<TeamStanding, Span> = {
  reviewed: styled("green", TEAM_WORDS.reviewed),
  untrusted: styled("yellow", TEAM_WORDS.untrusted),
  none: TEAM_WORDS.none,
};

function partLines(part: NamedPart, ownAccess: boolean): Line[] {
  const { boundary, name, saysAll, scripts } = part;
  return [
    [styled("bold", `The ${name}`), standingSpan(boundary)],
    ...indented([
      ...(saysAll ? [] : [boundary.summary]),
      ...boundary.details.map((detail) => styled("cyan", detail)),
      ...(scripts.length > 0 ? [["Opens ", styled("cyan", scripts.join(", "))]] : []),
      ...termLines(boundary, ownAccess),
    ]),
  ];
}

function runLines(review: Review, { runs }: ReviewSummary): Line[] {
  const together = new Set(statedTogether(review.boundaries));
  const isInert = runs.length === 0 && review.program === undefined;
  return section("What runs by itself", [
    ...(isInert ? ["Nothing."] : []),
    ...review.permissions.map(({ severity, summary }) => [severitySpan(severity), summary]),
    ...runs.flatMap((part) => partLines(part, !together.has(part.boundary))),
    ...hooksAccessLines([...together]),
  ]);
}

function openingLines(title: string, text: string): Line[] {
  const lines = quoted(text);
  const folded = lines.length - MAX_TEXT_LINES;
  return [
    title,
    ...lines.slice(0, MAX_TEXT_LINES),
    ...(folded > 0 ? [styled("dim", `And ${count(folded, "more line")}.`)] : []),
  ];
}

function readLines(review: Review, { reads }: ReviewSummary, skillText?: string): Line[] {
  const { instructions, items, tokens, growsAtRuntime, members } = reads;
  const amount =
    tokens === 0
      ? "no text of its own"
      : `about ${count(tokens, "token")} of descriptions and instructions`;
  const more = growsAtRuntime ? ", and what its code adds" : "";
  const others = review.contributions.filter(({ kind }) => kind === "tool" || kind === "view");
  return section("What your agent reads, and follows with its own permissions", [
    `In every prompt: ${amount}${more}.`,
    ...instructions.flatMap(({ name, text }) => openingLines(`The instructions ${name}:`, text)),
    ...columns(contributionRows([...items, ...others])),
    ...(skillText === undefined ? [] : openingLines(`${review.manifestPath}:`, skillText)),
    ...members.flatMap((part) => partLines(part, true)),
  ]);
}

function groupLines({ severity, title, reason, reached, elsewhere }: FindingGroup): Line[] {
  const heading = [severitySpan(severity), styled("bold", `${title}. `), reason];
  if (severity === "high") {
    return [heading, ...[...reached, ...elsewhere].map(placeOf)];
  }
  const shown = reached.slice(0, MAX_PLACES);
  const tally = (findings: Finding[], where: string): string[] =>
    findings.length > 0 ? [`${formatNumber(findings.length)} ${where}`] : [];
  const folded = [
    ...tally(reached.slice(MAX_PLACES), "more in files that are used"),
    ...tally(elsewhere, "in files that nothing leads to"),
  ];
  const note = folded.length > 0 ? [styled("dim", ` Folded: ${folded.join(", ")}.`)] : [];
  return [[...heading, ...note], ...shown.map(placeOf)];
}

function oddLines({ odd: { groups, hosts } }: ReviewSummary): Line[] {
  const more = hosts.length > MAX_HOSTS ? ` and ${hosts.length - MAX_HOSTS} more` : "";
  const named = `Hosts in the files that are used: ${hosts.slice(0, MAX_HOSTS).join(", ")}${more}`;
  return section("What looks odd", [
    ...(groups.length > 0 ? groups.flatMap(groupLines) : ["No findings."]),
    ...(hosts.length > 0 ? [named] : []),
  ]);
}

function fromLines(review: Review, { from, files }: ReviewSummary): Line[] {
  const roles = `${files.loaded} loaded, ${files.run} run, ${files.referred} referred to`;
  const facts: [string, Span | undefined][] = [
    ["Author", from.publisher && `${shortened(from.publisher)}, by its own account`],
    ["Team", TEAM_SPANS[from.team]],
    ["Files", `${review.files.length}: ${roles}, ${files.rest} that nothing leads to`],
  ];
  const rows = facts.flatMap(([label, value]) => (value ? [[styled("dim", label), value]] : []));
  return section("Who it is from", columns([...rows, ...identityRows(review)]));
}

/** For a review that asks nothing. At a prompt, a tick does this. */
export function approvalLines(review: Review): Line[] {
  const commands = review.boundaries
    .filter(({ sealing }) => hashApproves(sealing))
    .map(({ id, hash, approved }) => {
      const lead = approved ? "To change its terms." : "To approve it once enabled.";
      const command = advice(suggest(lead, "approve", review, id, "--accept", hash));
      return styled("dim", `${partTitle(id)}. ${command}`);
    });
  return commands.length > 0 ? ["", ...commands] : [];
}

/** The four questions. `skillText` is for a lone skill, which is little else. */
export function answerLines(review: Review, skillText?: string): Line[] {
  const summary = summarize(review);
  return [
    ...runLines(review, summary),
    ...programLines(review),
    ...localToolLines(review),
    ...readLines(review, summary, skillText),
    ...omissionLines(review),
    ...leftOutLines(review),
    ...oddLines(summary),
    ...warningLines(review),
    ...keyChangeLines(review),
    ...signedReviewLines(review.reviews),
    ...fromLines(review, summary),
  ];
}
