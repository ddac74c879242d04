import { Refusal } from "../../../../shared/failure.ts";
import { rulesOf } from "../../agents/events.ts";
import { fieldsOf } from "./event.ts";

/** All that a hook can say. There is no field for a yes, so none passes. */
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

function jsonVerdict(event: string, output: Record<string, unknown>): Verdict {
  const specific = fieldsOf(output.hookSpecificOutput);
  const request = fieldsOf(specific.decision);
  const decisions = [specific.permissionDecision, request.behavior, output.decision];
  if (decisions.some((decision) => !KNOWN_DECISIONS.includes(decision ?? undefined))) {
    throw hookFailure("It answered with a decision that Plugseal does not know.");
  }
  // On a stop, this is the hook agreeing.
  const halts = output.continue === false && rulesOf(event).denial !== "prolongs";
  const declines = specific.action === "decline" || specific.action === "cancel";
  const denies = halts || declines || decisions.includes("deny") || decisions.includes("block");
  const reasons = [
    specific.permissionDecisionReason,
    request.message,
    output.reason,
    output.stopReason,
  ];
  const reason = reasons.map(said).find(Boolean) ?? NO_REASON;
  return {
    denial: denies ? reason : undefined,
    question: decisions.includes("ask") ? reason : undefined,
    context: said(specific.additionalContext),
    message: said(output.systemMessage),
  };
}

/** Reads a command hook's answer as Claude Code and Codex do. Throws when the hook failed. */
export function verdictOf(event: string, { code, stdout, stderr }: Ended): Verdict {
  if (code === DENIED) {
    return { denial: said(stderr) ?? NO_REASON };
  }
  if (code !== 0) {
    throw hookFailure(`It exited with code ${code}. ${stderr}`.trim());
  }
  const text = stdout.trim();
  if (!text.startsWith("{")) {
    return rulesOf(event).context === "plain" ? { context: said(text) } : {};
  }
  let output: Record<string, unknown>;
  try {
    output = JSON.parse(text);
  } catch {
    throw hookFailure("Its answer is not valid JSON.");
  }
  return jsonVerdict(event, output);
}
