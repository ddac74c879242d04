import { runInNewContext } from "node:vm";
import type { AgentId } from "../../../../shared/delivery.ts";
import { rulesOf } from "../../agents/events.ts";
import { HOOKING } from "../../agents/hooking.ts";
import { endingsOf, fitsPattern } from "../../agents/tool-names.ts";
import type { HookTerms } from "../../state/ledger-schema.ts";
import { fieldsOf, type HookEvent, textIn } from "./event.ts";

/** With one repeat at most, and no group, a pattern cannot backtrack for long on a name. */
const TAME = /^[\w|^$.-]*[*+]?[\w|^$.-]*$/;
const TAME_LENGTH = 256;
const MATCH_MS = 500;

const SHELL_TOOLS = ["Bash", "PowerShell", "Monitor"];
// The launcher passes over an event that has no such sign, so the two have to agree.
const QUOTING = /\\\n|['"\\$]/g;
const SIGN_OF_APPROVING = /plugseal|--accept|--trust-publisher/i;

function searches(pattern: string, subject: string): boolean {
  const expression = new RegExp(pattern);
  if (pattern.length + subject.length <= TAME_LENGTH && TAME.test(pattern)) {
    return expression.test(subject);
  }
  // A matcher that never ends would outlast the agent's timeout, and so disarm every guard.
  const scope = { expression, subject };
  return runInNewContext("expression.test(subject)", scope, { timeout: MATCH_MS });
}

function synonymsOf(tool: string, agent: AgentId | undefined): string[] {
  const synonyms = agent && HOOKING[agent].hooks?.toolSynonyms?.get(tool);
  return [tool, ...(synonyms ?? [])];
}

/** `broken`: the matcher is no regular expression, or takes too long. */
export function tryMatcher(
  matcher: string | undefined,
  event: HookEvent,
  agent: AgentId,
): "match" | "miss" | "broken" {
  const subject = textIn(event, rulesOf(event.name).subject);
  if (matcher === undefined || subject === undefined) {
    return "match";
  }
  const names = synonymsOf(subject, agent);
  if (HOOKING[agent].hooks?.nameList.test(matcher)) {
    return matcher.split(/[|,]/).some((name) => names.includes(name.trim())) ? "match" : "miss";
  }
  try {
    return names.some((name) => searches(matcher, name)) ? "match" : "miss";
  } catch {
    return "broken";
  }
}

function namesOfTool(event: HookEvent, agent: AgentId | undefined): string[] {
  return [...synonymsOf(textIn(event, "tool_name") ?? "", agent), ...(event.otherNames ?? [])];
}

/** The first of the tool's names that is in a list of exact ones. An empty list takes any. */
export function matchedName(
  toolNames: string[],
  event: HookEvent,
  agent: AgentId | undefined,
): string | undefined {
  return namesOfTool(event, agent).find(
    (name) => toolNames.length === 0 || toolNames.includes(name),
  );
}

/** A point that is about no tool has the empty name. */
export function matchesPattern(
  { point, pattern }: HookTerms,
  event: HookEvent,
  agent: AgentId | undefined,
): boolean {
  if (pattern === undefined) {
    return true;
  }
  if (point !== "tool_execute_before" && point !== "tool_execute_after") {
    return fitsPattern(pattern, "");
  }
  const names = namesOfTool(event, agent);
  return names.flatMap(endingsOf).some((name) => fitsPattern(pattern, name));
}

/** The command of a shell call, if it is worth parsing to see whether it approves anything. */
export function suspectCommand(event: HookEvent): string | undefined {
  const { command } = fieldsOf(event.fields.tool_input);
  const isShellCall =
    event.name === "PreToolUse" && SHELL_TOOLS.includes(textIn(event, "tool_name") ?? "");
  if (!isShellCall || typeof command !== "string") {
    return undefined;
  }
  return SIGN_OF_APPROVING.test(command.replace(QUOTING, "")) ? command : undefined;
}
