import type { AgentId } from "../../../../shared/delivery.ts";
import { revealHidden } from "../../../../shared/hidden-text.ts";
import { denialOutput, rulesOf } from "../../agents/events.ts";
import { ADAPTERS } from "../../agents/table.ts";
import type { Verdict } from "./verdict.ts";

export interface HookReply {
  code: number;
  stdout: string;
  stderr: string;
}

export interface Occasion {
  agent: AgentId;
  /** Undefined when the event could not be read, and nothing else names it. */
  event: string | undefined;
  /** Whether this may be a stop that a hook has already held back. */
  isRepeat: boolean;
}

const SILENCE: HookReply = { code: 0, stdout: "", stderr: "" };

const MAX_REASON = 10_000;
const CANNOT_ASK = "It wants the user asked first, which a hook cannot do here.";

function joined(texts: (string | undefined)[]): string | undefined {
  return texts.filter(Boolean).join("\n\n") || undefined;
}

/** It ends up on a terminal. The end is kept, because the way out comes last. */
function shown(text: string): string {
  const half = MAX_REASON / 2;
  const isLong = text.length > MAX_REASON;
  return revealHidden(isLong ? `${text.slice(0, half)}\n…\n${text.slice(-half)}` : text);
}

function printing(output: object): HookReply {
  const json = JSON.stringify(output);
  return json === "{}" ? SILENCE : { code: 0, stdout: `${json}\n`, stderr: "" };
}

/** Whether a failure, or a hook that knows nothing of earlier stops, can still hold the agent back. */
export function canDeny({ event, isRepeat }: Occasion): boolean {
  const denial = event === undefined ? "refuses" : rulesOf(event).denial;
  return denial === "prolongs" ? !isRepeat : denial !== undefined;
}

/** Where the user cannot be asked, a question becomes a denial. */
export function settleQuestion(verdict: Verdict, { agent, event }: Occasion): Verdict {
  const { question, ...rest } = verdict;
  if (question === undefined || (ADAPTERS[agent].hooks?.asks && event === "PreToolUse")) {
    return verdict;
  }
  return { ...rest, denial: rest.denial ?? `${question} ${CANNOT_ASK}` };
}

export function denying(event: string | undefined, reason: string): HookReply {
  const output = event === undefined ? undefined : denialOutput(event, reason);
  return output === undefined ? { code: 2, stdout: "", stderr: `${reason}\n` } : printing(output);
}

function takesContext({ agent, event = "" }: Occasion): boolean {
  const { context, denial } = rulesOf(event);
  return denial === "prolongs"
    ? ADAPTERS[agent].hooks?.stopContext === true
    : context !== undefined;
}

/**
 * One answer for all that was said. A denial that cannot take effect is shown to the user. `edited`
 * is the event's fields, if a hook has changed any.
 */
export function answerWith(
  verdicts: Verdict[],
  occasion: Occasion,
  edited?: Record<string, unknown>,
): HookReply {
  const { event } = occasion;
  const all = (part: "denial" | "question" | "context" | "message" | "halt"): string | undefined =>
    joined(verdicts.map((each) => each[part]));
  const [denial, question, halt] = [all("denial"), all("question"), all("halt")];
  const isStop = rulesOf(event ?? "").denial === "prolongs";
  // A vendor hook is told of earlier stops, and decides for itself when to let go.
  const insists = isStop && verdicts.some((each) => each.insists && each.denial !== undefined);
  if (denial !== undefined && (canDeny(occasion) || insists) && !(isStop && halt)) {
    return denying(event, shown(denial));
  }
  const message = joined([denial, all("message")]);
  const isJudged = question !== undefined || edited !== undefined;
  const specific = {
    ...(isJudged ? {} : verdicts.find(({ grant }) => grant !== undefined)?.grant),
    ...(question && {
      permissionDecision: "ask",
      permissionDecisionReason: shown(question),
      // With a question, and never with a yes, another input grants nothing.
      updatedInput: edited?.tool_input,
    }),
    additionalContext: takesContext(occasion) ? all("context") : undefined,
    reloadSkills: verdicts.some(({ reloadSkills }) => reloadSkills) || undefined,
    updatedToolOutput: event === "PostToolUse" ? edited?.tool_response : undefined,
  };
  const isSpecific = Object.values(specific).some((value) => value !== undefined);
  return printing({
    ...(halt && { continue: false, stopReason: shown(halt) }),
    systemMessage: message && shown(message),
    hookSpecificOutput: isSpecific ? { hookEventName: event, ...specific } : undefined,
  });
}
