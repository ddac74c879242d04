import { commandLine } from "../../../shared/command-line.ts";
import { Refusal } from "../../../shared/failure.ts";
import { refKey } from "../../../shared/workspace.ts";
import { toFailure } from "../files/system-error.ts";
import { compareText } from "../snapshot/snapshot.ts";
import { type Approved, approvedExtension, approvedHook, type Sealed } from "../trust/approved.ts";
import { noteRefusal } from "../trust/journal.ts";
import { ledgerKey, readLedger } from "../trust/ledger.ts";
import type { LedgerRecord } from "../trust/ledger-schema.ts";
import { SlotIndex } from "../workspace/find.ts";
import { canDeny, type Occasion, settleQuestion } from "./answer.ts";
import { commandOf } from "./command.ts";
import { textIn } from "./event.ts";
import { isGuarded, REGISTERED_SECONDS } from "./events.ts";
import { outOfTime, runToEnd } from "./run.ts";
import { type HookCall, projectOf, type Selected } from "./select.ts";
import { shareOf } from "./share.ts";
import { hookFailure, type Verdict, verdictOf } from "./verdict.ts";

const DEFAULT_SECONDS = 60;
/** For all hooks of an event. It leaves time to end the last one and to answer. */
const DEADLINE_SECONDS = REGISTERED_SECONDS - 20;
const MAX_TOOL_NAME = 200;

/** Each extension is hashed once for an event. */
type Opened = Map<LedgerRecord, Promise<Approved<Sealed>>>;

function inOrder(a: Selected, b: Selected): number {
  return (
    Number(b.workspace.personal) - Number(a.workspace.personal) ||
    compareText(ledgerKey(a.record), ledgerKey(b.record)) ||
    a.order - b.order
  );
}

function openOnce(opened: Opened, { workspace, record }: Selected): Promise<Approved<Sealed>> {
  let sealed = opened.get(record);
  if (sealed === undefined) {
    const slot = new SlotIndex(workspace, readLedger(workspace)).require(refKey(record));
    sealed = approvedExtension(workspace, slot);
    opened.set(record, sealed);
  }
  return sealed;
}

async function consult(
  selected: Selected,
  { event, workspace }: HookCall,
  opened: Opened,
  deadline: number,
): Promise<Verdict> {
  if (selected.matcherIsBroken) {
    throw hookFailure("Its matcher is not a regular expression, or takes too long.");
  }
  const hook = approvedHook(await openOnce(opened, selected), selected.boundary);
  const { timeoutSeconds = DEFAULT_SECONDS } = hook.contribution;
  const limitMs = Math.min(timeoutSeconds * 1000, deadline - performance.now());
  if (limitMs <= 0) {
    throw outOfTime("The hooks before it used up all the time.");
  }
  const project = workspace.personal ? projectOf(event) : workspace;
  return verdictOf(event.name, await runToEnd(commandOf(hook, project), event.text, limitMs));
}

function labelOf({ boundary, record }: Selected): string {
  return `${boundary} of ${record.id}`;
}

function failureVerdict(hook: Selected, refusal: Refusal): Verdict {
  const { workspace, record, boundary } = hook;
  const what = `${labelOf(hook)} did not give an answer. ${refusal.message}`;
  if (hook.failOpen || !isGuarded(hook.event)) {
    return { message: `Plugseal: ${what}\n${refusal.hint}` };
  }
  const scope = workspace.personal ? ["--global"] : ["-C", workspace.root];
  const revoke = commandLine(["plugseal", "revoke", refKey(record), boundary, ...scope]);
  const wayOut = `Only the user can lift this, in the Plugseal app or their own terminal. ${refusal.hint}`;
  return {
    denial: `Plugseal blocked this, because the guard ${what}\n${wayOut}\nTo switch the guard off: ${revoke}`,
  };
}

function signed(hook: Selected, verdict: Verdict): Verdict {
  const sign = (text: string | undefined): string | undefined =>
    text && `${labelOf(hook)}: ${text}`;
  const { denial, question, message, context } = verdict;
  return { denial: sign(denial), question: sign(question), message: sign(message), context };
}

/** Runs the selected hooks one after another, until one of them denies. */
export async function runHooks(
  call: HookCall,
  selected: Selected[],
  occasion: Occasion,
  deadline: number = DEADLINE_SECONDS * 1000,
): Promise<Verdict[]> {
  const opened: Opened = new Map();
  const verdicts: Verdict[] = [];
  for (const hook of shareOf(call, selected).toSorted(inOrder)) {
    let refusal = new Refusal("denied", "A hook denied the event.", "See its reason.");
    let verdict: Verdict;
    try {
      verdict = signed(hook, settleQuestion(await consult(hook, call, opened, deadline), occasion));
    } catch (error) {
      refusal = Refusal.from(toFailure(error));
      verdict = failureVerdict(hook, refusal);
    }
    verdicts.push(verdict);
    if (verdict.denial !== undefined && canDeny(occasion)) {
      const tool = textIn(call.event, "tool_name")?.slice(0, MAX_TOOL_NAME);
      const subject = { extension: refKey(hook.record), boundary: hook.boundary, tool };
      noteRefusal(hook.workspace, "hook", refusal.about(subject));
      break;
    }
  }
  return verdicts;
}
