import type { AgentId } from "../../../../shared/delivery.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { rulesOf } from "../../agents/events.ts";
import { ADAPTERS } from "../../agents/table.ts";
import { fieldsOf } from "./event.ts";
import { outputOf } from "./grants.ts";

/** All that a hook can say. */
export interface Verdict {
  denial?: string;
  /** Why the user should be asked first. */
  question?: string;
  /** For the model. */
  context?: string;
  /** For the user. */
  message?: string;
  /** New values for fields of the event. */
  edit?: Record<string, unknown>;
  /** Whether its denial also holds back a stop that has been held back before. */
  insists?: boolean;
  /** Why the agent should stop altogether. */
  halt?: string;
  /** A vendor hook's yes, in the agent's own fields. It passes only from one that may grant. */
  grant?: Record<string, unknown>;
  /** Whether the agent is to read its skills again, as its session starts. */
  reloadSkills?: boolean;
}

export interface Ended {
  code: number;
  stdout: string;
  stderr: string;
}

const DENIED = 2;
export const NO_REASON = "It gave no reason.";
const KNOWN_DECISIONS: unknown[] = [undefined, "allow", "approve", "defer", "deny", "block", "ask"];

export function hookFailure(message: string): Refusal {
  return new Refusal("tool-failed", message, "Tell the plugin's author.");
}

function said(value: unknown): string | undefined {
  return typeof value === "string" && value.trim() !== "" ? value.trim() : undefined;
}

function jsonReason(output: Record<string, unknown>): string | undefined {
  const specific = fieldsOf(output.hookSpecificOutput);
  const { message } = fieldsOf(specific.decision);
  return [specific.permissionDecisionReason, message, output.reason].map(said).find(Boolean);
}

/** Why a hook exited with 2. */
export function reasonOf({ stdout, stderr }: Ended): string {
  return said(stderr) ?? jsonReason(outputOf(stdout) ?? {}) ?? NO_REASON;
}

function jsonVerdict(output: Record<string, unknown>): Verdict {
  const specific = fieldsOf(output.hookSpecificOutput);
  const { permissionDecision, decision, updatedInput } = specific;
  const decisions = [permissionDecision, fieldsOf(decision).behavior, output.decision];
  if (decisions.some((each) => !KNOWN_DECISIONS.includes(each ?? undefined))) {
    throw hookFailure("It answered with a decision that Plugseal does not know.");
  }
  const declines = specific.action === "decline" || specific.action === "cancel";
  const denies = declines || decisions.includes("deny") || decisions.includes("block");
  const reason = jsonReason(output) ?? NO_REASON;
  return {
    denial: denies ? reason : undefined,
    question: decisions.includes("ask") ? reason : undefined,
    context: said(specific.additionalContext),
    message: said(output.systemMessage),
    halt: output.continue === false ? (said(output.stopReason) ?? NO_REASON) : undefined,
    grant: decisions.includes("allow") ? { permissionDecision, decision, updatedInput } : undefined,
  };
}

/** Reads a command hook's answer. Throws when the hook failed. */
export function verdictOf(event: string, ended: Ended): Verdict {
  const { code, stdout, stderr } = ended;
  if (code === DENIED) {
    return { denial: reasonOf(ended) };
  }
  if (code !== 0) {
    throw hookFailure(`It exited with code ${code}. ${stderr}`.trim());
  }
  if (!stdout.trim().startsWith("{")) {
    return rulesOf(event).context === "plain" ? { context: said(stdout) } : {};
  }
  const output = outputOf(stdout);
  if (output === undefined) {
    throw hookFailure("Its answer is not valid JSON.");
  }
  return jsonVerdict(output);
}

/** The same by an agent's own rules, under which an answer that it does not take is a failure. */
export function verdictIn(agent: AgentId, event: string, ended: Ended): Verdict {
  const { hooks } = ADAPTERS[agent];
  if (hooks?.needsReason && ended.code === DENIED && said(ended.stderr) === undefined) {
    throw hookFailure(
      "It exited with code 2 and no reason on standard error, which this agent ignores.",
    );
  }
  const verdict = verdictOf(event, ended);
  if (!hooks?.asks && verdict.question !== undefined && verdict.denial === undefined) {
    throw hookFailure(`It wants you asked first, which this agent ignores. ${verdict.question}`);
  }
  return verdict;
}
