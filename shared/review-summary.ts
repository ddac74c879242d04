import {
  type AgentContribution,
  type CommandContribution,
  type Contribution,
  type InstructionsContribution,
  SEVERITY_ORDER,
  type SkillContribution,
} from "./extension.ts";
import { ROLE_ORDER } from "./file-order.ts";
import { type NamedPart, namedParts } from "./part-names.ts";
import type { FileRole, Finding, Review } from "./review.ts";

/** Hooks on these events answer with text that the model reads. */
const CONTEXT_EVENTS = ["SessionStart", "UserPromptSubmit"];

export type Item = SkillContribution | CommandContribution | AgentContribution;

export interface Reading {
  /** In every prompt, whole. */
  instructions: InstructionsContribution[];
  /** Their names and descriptions are in every prompt. The rest is read on use. */
  items: Item[];
  /** An estimate for every prompt, without what hooks and servers add as they run. */
  tokens: number;
  growsAtRuntime: boolean;
  /** What is approved on its own, and runs nothing. */
  members: NamedPart[];
}

export interface FindingGroup extends Pick<Finding, "code" | "severity" | "title" | "reason"> {
  /** In files that are loaded or run, and then in those that are referred to. */
  reached: Finding[];
  /** In files that nothing leads to. */
  elsewhere: Finding[];
}

/** `none`: no valid review. `untrusted`: only by keys that the workspace does not trust. */
export type TeamStanding = "reviewed" | "untrusted" | "none";

export const TEAM_WORDS: Record<TeamStanding, string> = {
  reviewed: "A reviewer whom you trust has signed these bytes",
  untrusted: "Signed only by reviewers whom you have not trusted",
  none: "No signed review covers these bytes",
};

/** The four questions of a review, in their order. */
export interface ReviewSummary {
  runs: NamedPart[];
  reads: Reading;
  odd: { groups: FindingGroup[]; hosts: string[] };
  from: { publisher?: string; team: TeamStanding };
  files: Record<FileRole, number>;
}

function isItem(each: Contribution): each is Item {
  return each.kind === "skill" || each.kind === "command" || each.kind === "agent";
}

/** About four ASCII characters make a token, and any other character makes one. */
function estimateTokens(text: string): number {
  let quarters = 0;
  for (const character of text) {
    quarters += character < "\u0080" ? 1 : 4;
  }
  return Math.ceil(quarters / 4);
}

function readingOf({ contributions, program }: Review, members: NamedPart[]): Reading {
  const instructions = contributions.filter((each) => each.kind === "instructions");
  const items = contributions.filter(isItem);
  const texts = [
    ...instructions.map(({ text }) => text),
    ...items.map(({ name, description }) => `${name}: ${description}`),
  ];
  const addsText = (each: Contribution): boolean =>
    each.kind === "mcp" ||
    each.kind === "local-tool" ||
    (each.kind === "hook" && CONTEXT_EVENTS.includes(each.event));
  return {
    instructions,
    items,
    tokens: estimateTokens(texts.join("\n")),
    growsAtRuntime: program !== undefined || contributions.some(addsText),
    members,
  };
}

/** By kind, the worst first, and then those that an agent gets to soonest. */
export function groupFindings({
  findings,
  files,
}: Pick<Review, "findings" | "files">): FindingGroup[] {
  const roles = new Map(files.map(({ path, role }) => [path, role]));
  // A finding that is about no file of the package is never folded away.
  const rank = ({ file }: Finding): number => ROLE_ORDER[roles.get(file) ?? "loaded"];
  const ranked = findings.toSorted(
    (a, b) => SEVERITY_ORDER[a.severity] - SEVERITY_ORDER[b.severity] || rank(a) - rank(b),
  );
  const groups = new Map<string, FindingGroup>();
  for (const finding of ranked) {
    const { code, severity, title, reason } = finding;
    const key = `${severity} ${code}`;
    const group = groups.get(key) ?? { code, severity, title, reason, reached: [], elsewhere: [] };
    (rank(finding) === ROLE_ORDER.rest ? group.elsewhere : group.reached).push(finding);
    groups.set(key, group);
  }
  return [...groups.values()];
}

/** Those of code first. */
function hostsOf({ files }: Review): string[] {
  const named = (role: FileRole): string[] =>
    files.flatMap((file) => (file.role === role ? (file.hosts ?? []) : [])).sort();
  return [...new Set([...named("run"), ...named("loaded"), ...named("referred")])];
}

function teamStanding({ reviews = [] }: Review): TeamStanding {
  const valid = reviews.filter(({ status }) => status === "valid");
  if (valid.length === 0) {
    return "none";
  }
  return valid.some(({ trusted }) => trusted) ? "reviewed" : "untrusted";
}

export function summarize(review: Review): ReviewSummary {
  const parts = namedParts(review);
  const members = parts.filter(({ boundary }) => boundary.kind === "member");
  const files = { loaded: 0, run: 0, referred: 0, rest: 0 };
  for (const { role } of review.files) {
    files[role] += 1;
  }
  return {
    runs: parts.filter(({ boundary }) => boundary.kind !== "member"),
    reads: readingOf(review, members),
    odd: { groups: groupFindings(review), hosts: hostsOf(review) },
    from: { publisher: review.publisher, team: teamStanding(review) },
    files,
  };
}
