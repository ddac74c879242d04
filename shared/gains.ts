import { hasOtherPackages } from "./carry-over.ts";
import type { Permission } from "./extension.ts";
import { ROLE_ORDER } from "./file-order.ts";
import { type NamedPart, namedParts } from "./part-names.ts";
import type { Changes, FileChange, Finding, Review } from "./review.ts";

/** What a new version can do that the earlier one could not, in the order to read it. */
export interface Gains {
  highFindings: Finding[];
  permissions: Permission[];
  /** One sentence for each agent that may use more tools. */
  widerAccess: string[];
  newParts: NamedPart[];
  /** Approved before, with another declaration or other packages. */
  changedParts: NamedPart[];
  /** What runs by itself and did not before, as these bytes. `note` says what starts it. */
  code: { path: string; note: string }[];
  /** The new or changed executables that only an agent would start. */
  executables: string[];
  otherFindings: Finding[];
}

export const GAIN_TITLES: Record<keyof Gains, string> = {
  highFindings: "New high findings",
  permissions: "New permissions",
  widerAccess: "Wider access",
  newParts: "New parts",
  changedParts: "Changed parts, which may now do more",
  code: "New or changed code that runs by itself",
  executables: "New or changed executables",
  otherFindings: "New findings",
};

export const NO_GAINS =
  "No hook, server, permission or script is new or changed. New instructions can still do harm, so read the diff.";

function widerAccess({ name, tools }: Changes["widerAgents"][number]): string {
  return `The agent ${name} may now use ${tools?.join(", ") ?? "any tool"}.`;
}

function codeOf(parts: NamedPart[], paths: string[]): Gains["code"] {
  const starters = new Map<string, string[]>(paths.map((path) => [path, []]));
  for (const { name, scripts } of parts) {
    for (const path of scripts) {
      starters.get(path)?.push(name);
    }
  }
  return [...starters].map(([path, names]) => ({
    path,
    note: `Run by the ${names.join(", and the ") || "extension's other code"}`,
  }));
}

export function gainsOf(review: Review, changes: Changes): Gains {
  const parts = namedParts(review);
  const declared = new Set(changes.newBoundaries.map(({ id }) => id));
  const approved = new Set(changes.approvedBefore.map(({ id }) => id));
  const differing = parts.filter(
    ({ boundary }) => declared.has(boundary.id) || hasOtherPackages(boundary),
  );
  const run = new Set(changes.newlyRun);
  return {
    highFindings: changes.newFindings.filter(({ severity }) => severity === "high"),
    permissions: changes.newPermissions,
    widerAccess: changes.widerAgents.map(widerAccess),
    newParts: differing.filter(({ boundary }) => !approved.has(boundary.id)),
    changedParts: differing.filter(({ boundary }) => approved.has(boundary.id)),
    code: codeOf(parts, changes.newlyRun),
    executables: changes.newExecutables.filter((path) => !run.has(path)),
    otherFindings: changes.newFindings.filter(({ severity }) => severity !== "high"),
  };
}

/** Whether to say `NO_GAINS`: files changed, and only their diff tells how. */
export function gainsNothing(review: Review, gains: Gains): boolean {
  const { changes, endedGuards } = review;
  const hasDiff = changes?.comparable === true && changes.files.length > 0;
  const isEmpty = Object.values(gains).every(({ length }) => length === 0);
  return hasDiff && isEmpty && !changes.lineEndingsOnly && endedGuards === undefined;
}

/** Code that runs by itself, then other executables, then the others by their role. */
export function filesToRead({ files }: Review, changes: Changes): FileChange[] {
  const ranks = new Map([
    ...files.map(({ path, role }) => [path, ROLE_ORDER[role]] as const),
    ...changes.newExecutables.map((path) => [path, -1] as const),
    ...changes.newlyRun.map((path) => [path, -2] as const),
  ]);
  const rank = ({ path }: FileChange): number => ranks.get(path) ?? ROLE_ORDER.rest;
  return changes.files.toSorted((a, b) => rank(a) - rank(b));
}
