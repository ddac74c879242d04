import { isDeepStrictEqual } from "node:util";
import { Refusal, type RefusalSubject } from "../../../shared/failure.ts";
import { joinHints, suggest } from "../../../shared/hint.ts";
import type { Decision, Operation } from "../../../shared/permissions.ts";
import type { CallAnswer, CallQuestion } from "../../../shared/runtime.ts";
import type { Workspace } from "../base/workspace.ts";
import { appendToJournal } from "../state/journal/journal.ts";
import type { Waiver } from "../trust/approved-tools.ts";
import type { Policy } from "../trust/policy/policy.ts";
import type { Listener } from "./servers/caller.ts";

/** What hooks make of a tool's result. */
export interface Amendment {
  /** Takes the place of all that the tool said. */
  output?: string;
  /** For the model, after the output. */
  context: string[];
}

export interface ToolOutcome {
  success: boolean;
  output: string;
}

/** A call as hooks see it. */
export interface ToolUse<Result> {
  /** `<extension>__<tool>`, or `<extension>__<server>__<tool>`. */
  name: string;
  /** What else a hook's pattern may know it by. */
  otherNames: string[];
  input: Record<string, unknown>;
  /** Prepares a call of the same tool with other input. */
  withInput(input: Record<string, unknown>): Promise<Call<Result>>;
  outcomeOf(result: Result): ToolOutcome;
  amend(result: Result, amendment: Amendment): Result;
}

/** An operation of an approved extension, ready to be decided. */
export interface Call<Result> {
  subject: RefusalSubject & { extension: string; digest?: string; tool: string };
  operation: Operation;
  /** Absent for what is no tool call, such as reading a skill. */
  tool?: ToolUse<Result>;
  /** Set once the hooks have let it through. */
  isScreened?: true;
  /** Made by a call that is under way, and that cannot begin again to take an answer. */
  isNested?: true;
  /** Set where the user has chosen that Plugseal does not ask, unless a rule says so. */
  waiver?: Waiver;
  /** Set where a yes can be kept for later calls. */
  allowAlways?(): Promise<void>;
  /** What a person must see to answer: the command, the path or the arguments. */
  detail(): string;
  /** Checks the approval, and prepares the same call again. */
  again(): Promise<Call<Result>>;
  run(signal?: AbortSignal, nested?: Nested): Promise<Result>;
}

/** What a call that is under way may do on its caller's behalf. */
export interface Nested extends Listener {
  /** Passes a further call through the same hooks and gate. */
  perform<Result>(prepare: () => Promise<Call<Result>>, signal?: AbortSignal): Promise<Result>;
  /** Says how far it has come. */
  report(message: string): void;
}

/** Answers undefined when there is nobody to ask. */
export type Ask = (question: CallQuestion, call: Call<unknown>) => Promise<CallAnswer | undefined>;

function decideOrDeny(policy: Policy, call: Call<unknown>): Decision {
  const decision = policy.decide(call.operation, call.waiver);
  if (decision.verdict === "deny") {
    const hint = decision.remedy ?? suggest("See the rules.", "permissions");
    throw new Refusal("denied", `${call.subject.tool} is denied. ${decision.reason}`, hint);
  }
  return decision;
}

async function requireYes(
  caller: Workspace,
  call: Call<unknown>,
  { reason, remedy, rule }: Decision,
  ask: Ask,
): Promise<"once" | "always"> {
  const { extension, tool } = call.subject;
  const question = { extension, tool, workspace: caller.root, detail: call.detail(), reason };
  // A rule that asks would go on asking.
  const offersAlways = call.allowAlways !== undefined && rule.origin === "default";
  const answer = await ask(offersAlways ? { ...question, offersAlways } : question, call);
  if (answer === undefined) {
    throw new Refusal(
      "needs-approval",
      `${tool} needs the user's yes, and there is no way to ask for it. ${reason}`,
      joinHints("Open the Plugseal app, which then asks, or allow it by rule.", remedy),
    );
  }
  if (!answer) {
    throw new Refusal("declined", `The user did not allow ${tool}.`, "Do not try it another way.");
  }
  return answer === "always" && offersAlways ? "always" : "once";
}

/** Decides a call, asks where a rule says so, and returns it once it may run. */
export async function passGate<Result>(
  caller: Workspace,
  policy: Policy,
  call: Call<Result>,
  ask: Ask,
): Promise<Call<Result>> {
  const decision = decideOrDeny(policy, call);
  if (decision.verdict === "allow") {
    return call;
  }
  const yes = await requireYes(caller, call, decision, ask);

  // A person can take minutes, in which the approval, the rules or a link may have changed.
  const fresh = await call.again();
  if (!isDeepStrictEqual([fresh.subject, fresh.operation], [call.subject, call.operation])) {
    const message = `${call.subject.tool} changed while the user was being asked.`;
    throw new Refusal("source-changed", message, "Make the call again.");
  }
  decideOrDeny(policy, fresh);
  appendToJournal(caller, [{ kind: "call-approved", detail: call.subject }]);
  if (yes === "always") {
    await fresh.allowAlways?.();
  }
  return fresh;
}
