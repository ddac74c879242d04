import { commandLine } from "../../../shared/command-line.ts";
import { Refusal } from "../../../shared/failure.ts";
import { refKey } from "../../../shared/workspace.ts";
import { toFailure } from "../files/system-error.ts";
import { compareText } from "../snapshot/snapshot.ts";
import {
  type Approved,
  approvedExtension,
  approvedHook,
  type Hook,
  type Sealed,
} from "../trust/approved.ts";
import { ledgerKey, readLedger } from "../trust/ledger.ts";
import { SlotIndex } from "../workspace/find.ts";
import { checkEdit, withEdit } from "./edit.ts";
import { type HookEvent, textIn } from "./event.ts";
import { isGuarded } from "./events.ts";
import { outOfTime } from "./run.ts";
import { type Host, notActive, runHook } from "./runners.ts";
import type { Selected } from "./select.ts";
import { DEFAULT_PRIORITY, isGuard } from "./terms.ts";
import { hookFailure, type Verdict } from "./verdict.ts";

const MAX_TOOL_NAME = 200;

export interface Dispatch extends Host {
  /** Whether a denial takes effect, and so ends the dispatch. */
  canDeny: boolean;
  /** For all hooks together, on the clock of `performance.now`. */
  deadline: number;
  /** The hook's extension, if it is in service now. */
  open(hook: Selected): Promise<Approved<Sealed>>;
  /** Turns what the caller could not carry out into a denial. */
  settle?(verdict: Verdict): Verdict;
}

export interface Outcome {
  verdicts: Verdict[];
  /** With every edit. The very object that went in, if there was none. */
  event: HookEvent;
  /** The hook that ended the dispatch, and what to journal of it. */
  stopped?: { hook: Selected; refusal: Refusal };
}

/** By priority, and then in the order of registration, which does not depend on any history. */
function inOrder(a: Selected, b: Selected): number {
  return (
    (a.priority ?? DEFAULT_PRIORITY) - (b.priority ?? DEFAULT_PRIORITY) ||
    Number(b.workspace.personal) - Number(a.workspace.personal) ||
    compareText(ledgerKey(a.record), ledgerKey(b.record)) ||
    a.order - b.order
  );
}

/** Hashes the installed and the sealed bytes again. */
export async function openAfresh({ workspace, record }: Selected): Promise<Approved<Sealed>> {
  const slot = new SlotIndex(workspace, readLedger(workspace)).require(refKey(record));
  return approvedExtension(workspace, slot);
}

async function activeHook(selected: Selected, { open }: Dispatch): Promise<Approved<Hook>> {
  try {
    return approvedHook(await open(selected), selected.boundary);
  } catch (error) {
    throw error instanceof Refusal ? notActive(error) : error;
  }
}

async function consult(selected: Selected, event: HookEvent, host: Dispatch): Promise<Verdict> {
  if (selected.matcherIsBroken) {
    throw hookFailure("Its matcher is not a regular expression, or takes too long.");
  }
  const hook = await activeHook(selected, host);
  const limitMs = host.deadline - performance.now();
  if (limitMs <= 0) {
    throw outOfTime("The hooks before it used up all the time.");
  }
  return runHook(hook, { host, event, limitMs });
}

function labelOf({ boundary, record }: Selected): string {
  return `${boundary} of ${record.id}`;
}

function failureVerdict(hook: Selected, refusal: Refusal, { canDeny }: Dispatch): Verdict {
  const { workspace, record, boundary } = hook;
  const what = `${labelOf(hook)} did not give an answer. ${refusal.message}`;
  const blocks = isGuarded(hook.event) || (isGuard(hook) && canDeny);
  if (hook.failOpen || !blocks) {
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
  original: HookEvent,
  selected: Selected[],
  dispatch: Dispatch,
): Promise<Outcome> {
  const verdicts: Verdict[] = [];
  let event = original;
  for (const hook of selected.toSorted(inOrder)) {
    let refusal: Refusal | undefined;
    let verdict: Verdict;
    try {
      const said = await consult(hook, event, dispatch);
      const edited = withEdit(event, said.edit);
      const meant = edited === event ? { ...said, edit: undefined } : said;
      verdict = signed(hook, dispatch.settle?.(meant) ?? meant);
      event = edited;
    } catch (error) {
      if (dispatch.signal?.aborted) {
        throw error;
      }
      refusal = Refusal.from(toFailure(error));
      verdict = failureVerdict(hook, refusal, dispatch);
    }
    verdicts.push(verdict);
    if (verdict.denial !== undefined && dispatch.canDeny) {
      refusal ??= new Refusal("denied", "A hook denied the event.", "See its reason.");
      const tool = textIn(original, "tool_name")?.slice(0, MAX_TOOL_NAME);
      refusal.about({ extension: refKey(hook.record), boundary: hook.boundary, tool });
      return { verdicts, event, stopped: { hook, refusal } };
    }
  }
  // Each edit was checked against the one before. This holds their sum to the same rules.
  checkEdit(original, event);
  return { verdicts, event };
}
