import { agentName } from "../../../shared/agent-names.ts";
import {
  type AgentId,
  type DeliveryStatus,
  type MissingPart,
  type OmittedPart,
  partNames,
} from "../../../shared/delivery.ts";
import type { ExtensionRef } from "../../../shared/extension.ts";
import { type Hint, retold, suggest } from "../../../shared/hint.ts";
import { count } from "../../../shared/wording.ts";
import type { Rule } from "../agents/restriction.ts";
import type { LabelledPart } from "./handed.ts";

/** What one agent lacks of one extension. */
export interface Shortfall {
  parts: MissingPart[];
  /** Whether the agent loads anything of it. */
  isReached: boolean;
}

export type Verdict = Pick<DeliveryStatus, "state" | "reason" | "hint">;

/** What the user can settle comes first. */
const ORDER: Record<MissingPart["cause"], number> = {
  unapproved: 0,
  unset: 1,
  untrusted: 2,
  forbidden: 3,
  unsupported: 4,
};

const NAMED = 3;

function doWithout(extension: ExtensionRef): Hint {
  return suggest("See whether the rest is of use without that.", "show", extension);
}

function missingPart(extension: ExtensionRef, omitted: OmittedPart): MissingPart[] {
  const { part, cause = "unsupported", reason, hint } = omitted;
  if (cause === "harmless") {
    return [];
  }
  if (typeof reason === "string") {
    return [{ part, cause, reason, hint: hint ?? doWithout(extension) }];
  }
  const step = cause === "unapproved" ? "Review and approve it." : "Settle that.";
  return [{ part, cause, reason: reason.text, hint: hint ?? retold(reason, step) }];
}

export function shortfallOf(
  extension: ExtensionRef,
  omitted: OmittedPart[],
  handed: LabelledPart[],
  rule: Rule,
): Shortfall {
  const judged = handed.map((part) => ({ part: part.label, restriction: rule(part) }));
  const parts = [
    ...omitted.flatMap((each) => missingPart(extension, each)),
    ...judged.flatMap(({ part, restriction }) =>
      part && restriction ? { part, ...restriction } : [],
    ),
  ];
  return {
    parts: parts.sort((one, other) => ORDER[one.cause] - ORDER[other.cause]),
    isReached: judged.some(({ restriction }) => restriction === undefined),
  };
}

function listed(parts: MissingPart[]): string {
  const names = partNames(parts.slice(0, NAMED).map(({ part }) => part)).replace(/^The /, "the ");
  return parts.length > NAMED ? `${names}, and ${count(parts.length - NAMED, "more part")}` : names;
}

/** For an extension whose files are all in place. */
export function verdictOn(agent: AgentId, { parts, isReached }: Shortfall): Verdict {
  const name = agentName(agent);
  const hint = parts[0]?.hint;
  if (isReached) {
    return parts.length === 0
      ? { state: "delivered" }
      : { state: "partial", reason: `${name} goes without ${listed(parts)}.`, hint };
  }
  if (parts.some(({ cause }) => cause === "untrusted")) {
    return { state: "partial", reason: `${name} loads none of it yet.`, hint };
  }
  const reason = `Nothing of it reaches ${name}.`;
  return { state: "blocked", reason, hint: hint ?? "It has no part that an agent loads." };
}
