import { type Hint, suggestIn } from "../../../../shared/hint.ts";
import { partName } from "../../../../shared/part-names.ts";
import type { Decline, SelectionReason } from "../../../../shared/requirements.ts";
import { refKey } from "../../../../shared/workspace.ts";
import type { Workspace } from "../../base/workspace.ts";
import { type Known, labelOf } from "./graph.ts";

function reviewHint(workspace: Workspace, plugin: Known): Hint {
  return suggestIn(workspace, "Review it.", "plugin review", plugin);
}

export function shadowedBy(winner: Known): SelectionReason {
  return {
    code: "shadowed",
    message: `${labelOf(winner)} has the same name, and comes first.`,
    hint: `Unselect or remove ${winner.id}.`,
  };
}

export function declinedBy(
  workspace: Workspace,
  plugin: Known,
  { ruleId, reason }: Decline,
): SelectionReason {
  return {
    code: "declined",
    message: `You declined it under the rule ${ruleId}: ${reason}`,
    hint: suggestIn(workspace, "You can take that back.", "undecline", plugin),
  };
}

export function unselected(workspace: Workspace, plugin: Known): SelectionReason {
  return {
    code: "unselected",
    message: "Nothing selects or requires it.",
    hint: suggestIn(workspace, "Select it.", "select", plugin),
  };
}

export function inactiveMember(
  workspace: Workspace,
  plugin: Known,
  member: string,
): SelectionReason {
  const isPack = member.startsWith("instruction:");
  return {
    code: "member-inactive",
    message: `It requires the ${partName(member)}, which is not ${isPack ? "enabled" : "approved"}.`,
    hint: isPack
      ? suggestIn(workspace, "Enable it.", "instructions enable", plugin, member)
      : reviewHint(workspace, plugin),
  };
}

export function inCycle(cycle: Known[]): SelectionReason {
  return {
    code: "cycle",
    message: `Dependency cycle: ${cycle.map(labelOf).join(" needs ")}.`,
    hint: "One of these plugins must drop its dependency. Tell their authors.",
  };
}

export function unresolved(name: string, candidates: Known[]): SelectionReason {
  if (candidates.length === 0) {
    const message = `It requires ${name}, which is not installed.`;
    return { code: "dependency-missing", message, hint: `Import ${name} into this workspace.` };
  }
  return {
    code: "dependency-ambiguous",
    message: `It requires ${name}, which could be ${candidates.map(refKey).join(" or ")}.`,
    hint: "Remove all but one of them.",
  };
}

export function blockedBy(
  dependency: Known,
  state: "shadowed" | "declined" | "blocked",
  hint: Hint,
): SelectionReason {
  const message = `It requires ${labelOf(dependency)}, which is ${state}.`;
  return { code: `dependency-${state}`, message, hint };
}

export function inactiveDependency(
  workspace: Workspace,
  plugin: Known,
  dependency: Known,
): SelectionReason {
  const message = `It requires ${labelOf(dependency)}, which is ${dependency.status}.`;
  return { code: "dependency-inactive", message, hint: reviewHint(workspace, plugin) };
}
