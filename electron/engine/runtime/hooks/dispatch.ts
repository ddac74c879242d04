import { isDeepStrictEqual } from "node:util";
import { type ErrorCode, Refusal } from "../../../../shared/failure.ts";
import { hintText, suggestIn } from "../../../../shared/hint.ts";
import { partTitle } from "../../../../shared/part-names.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { isGuarded } from "../../agents/events.ts";
import { toFailure } from "../../base/files/system-error.ts";
import { readLedger } from "../../state/ledger.ts";
import {
  type Approved,
  approvedBytes,
  approvedExtension,
  approvedHook,
  type Hook,
  type Sealed,
} from "../../trust/approved.ts";
import { SlotIndex } from "../../trust/find.ts";
import { blocksUnstarted, isCommand, isGuard, samenessOf } from "../../trust/hook-terms.ts";
import { checkEdit, withEdit, withFields } from "./edit.ts";
import { type HookEvent, textIn } from "./event.ts";
import { type Group, groupsOf } from "./order.ts";
import { outOfTime } from "./run.ts";
import { type Host, notActive, runHook } from "./runners.ts";
import type { Selected } from "./select.ts";
import { hookFailure, type Verdict } from "./verdict.ts";

const MAX_TOOL_NAME = 200;
/** What a hook can be blamed for. With any other, Plugseal could not start it. */
const OWN_FAILURES: ErrorCode[] = ["tool-failed", "timeout"];

export interface Dispatch extends Host {
  /** Whether a denial takes effect, and so ends the dispatch. */
  canDeny: boolean;
  /** For all hooks together, on the clock of `performance.now`. */
  deadline: number;
  /** The hook's extension, if it is in service now. */
  open(hook: Selected): Promise<Approved<Sealed>>;
  /** Set for an agent that runs a plugin's identical commands once: those that have run. */
  ran?: Set<string>;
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

interface Heard {
  hook: Selected;
  verdict: Verdict;
  /** Why it gave no answer. */
  refusal?: Refusal;
}

/** What came of one group. `hook` is the one that decided it. */
interface Round extends Heard {
  event: HookEvent;
}

/** A vendor guard goes on running from its approved bytes, whatever became of the installed ones. */
export function outlivesDrift(hook: Selected): boolean {
  return isCommand(hook) && isGuard(hook);
}

/** Hashes the bytes again. */
export async function openAfresh(hook: Selected): Promise<Approved<Sealed>> {
  const { workspace, record } = hook;
  const slot = new SlotIndex(workspace, readLedger(workspace)).require(refKey(record));
  return (outlivesDrift(hook) ? approvedBytes : approvedExtension)(workspace, slot);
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
  if (host.ran !== undefined && hook.contribution.kind === "hook") {
    const { workspace, folder } = hook.sealed;
    const key = [
      workspace.root,
      folder,
      samenessOf(hook.contribution, selected),
      hook.contribution.timeoutSeconds,
    ].join("\n");
    if (host.ran.has(key)) {
      return {};
    }
    host.ran.add(key);
  }
  const limitMs = host.deadline - performance.now();
  if (limitMs <= 0) {
    throw outOfTime("The hooks before it used up all the time.");
  }
  return runHook(hook, { host, event, limitMs });
}

function labelOf({ boundary, record }: Selected): string {
  return `${partTitle(boundary)} of ${record.id}`;
}

function failureVerdict(hook: Selected, refusal: Refusal, { canDeny }: Dispatch): Verdict {
  const { workspace, record, boundary } = hook;
  const what = `${labelOf(hook)} did not give an answer. ${refusal.message}`;
  const blocks = isGuard(hook) && (isGuarded(hook.event) || canDeny);
  const isUnstarted = !OWN_FAILURES.includes(refusal.code) && blocksUnstarted(hook);
  if ((hook.failOpen && !isUnstarted) || !blocks) {
    const isForModel = hook.toolHook?.errorVisibility === "model_and_user";
    const context = isForModel ? `Plugseal: ${what}` : undefined;
    return { message: `Plugseal: ${what}\n${hintText(refusal.hint)}`, context };
  }
  const revoke = suggestIn(workspace, "They can switch the guard off.", "revoke", record, boundary);
  const wayOut = `Only the user can lift this, in the Plugseal app or their own terminal. ${hintText(refusal.hint)}`;
  return {
    denial: `Plugseal blocked this, because the guard ${what}\n${wayOut}\n${hintText(revoke)}`,
  };
}

function signed(hook: Selected, verdict: Verdict): Verdict {
  const sign = (text: string | undefined): string | undefined =>
    text && `${labelOf(hook)}: ${text}`;
  const { denial, question, message, context, grant } = verdict;
  // An agent passes a vendor hook's words on as they are, and on a stop they are the next prompt.
  if (isCommand(hook)) {
    return { ...verdict, insists: true, grant: hook.mayGrant ? grant : undefined };
  }
  return { denial: sign(denial), question: sign(question), message: sign(message), context };
}

/** `understand` turns what a hook said into a verdict. Whatever either throws is the hook's failure. */
async function hear(
  hook: Selected,
  event: HookEvent,
  dispatch: Dispatch,
  understand: (said: Verdict) => Verdict,
): Promise<Heard> {
  try {
    return { hook, verdict: understand(await consult(hook, event, dispatch)) };
  } catch (error) {
    if (dispatch.signal?.aborted) {
      throw error;
    }
    const refusal = Refusal.from(toFailure(error));
    return { hook, refusal, verdict: failureVerdict(hook, refusal, dispatch) };
  }
}

function settled(verdict: Verdict, { settle }: Dispatch): Verdict {
  return settle?.(verdict) ?? verdict;
}

async function hearOne(hook: Selected, before: HookEvent, dispatch: Dispatch): Promise<Round> {
  let event = before;
  const heard = await hear(hook, before, dispatch, (said) => {
    event = withEdit(before, said.edit);
    return signed(hook, settled(event === before ? { ...said, edit: undefined } : said, dispatch));
  });
  return { ...heard, event };
}

function joined(verdicts: Verdict[], part: "denial" | "context" | "message"): string | undefined {
  const texts = verdicts.map((verdict) => verdict[part]);
  return texts.filter(Boolean).join("\n") || undefined;
}

/** Hooks that ask for different edits cannot both be obeyed, and neither is preferred. */
function editsConflict(verdicts: Verdict[]): boolean {
  const [first, ...others] = verdicts.flatMap(({ edit }) => edit ?? []);
  return others.some((edit) => !isDeepStrictEqual(edit, first));
}

/** One verdict for hooks that judged the same event. A denial beats an edit. */
function combined(verdicts: Verdict[]): Verdict {
  const denial = joined(verdicts, "denial");
  const isEditable = denial === undefined && !editsConflict(verdicts);
  return {
    denial,
    context: joined(verdicts, "context"),
    message: joined(verdicts, "message"),
    edit: isEditable ? verdicts.find(({ edit }) => edit !== undefined)?.edit : undefined,
  };
}

function conflictOf(editors: Heard[], { name }: HookEvent): Verdict {
  const who = editors.map(({ hook }) => labelOf(hook)).join(" and ");
  return name === "PreToolUse"
    ? { denial: `${who} rewrote this call in different ways.` }
    : { message: `Plugseal: ${who} replaced the output in different ways, so it is unchanged.` };
}

/** All of them judge the same event, also after a denial, and their answers are then combined. */
async function hearTogether(hooks: Group, before: HookEvent, dispatch: Dispatch): Promise<Round> {
  const all: Heard[] = [];
  for (const hook of hooks) {
    const understand = (said: Verdict): Verdict => ({ ...signed(hook, said), edit: said.edit });
    all.push(await hear(hook, before, dispatch, understand));
  }
  const verdicts = all.map(({ verdict }) => verdict);
  const editors = all.filter(({ verdict }) => verdict.edit !== undefined);
  const conflicts = editsConflict(verdicts) ? [conflictOf(editors, before)] : [];
  const { edit, ...verdict } = combined([...verdicts, ...conflicts]);
  const decisive = all.find((each) => each.verdict.denial !== undefined) ?? editors[0];
  const { hook, refusal } = decisive ?? { hook: hooks[0] };
  const event = withFields(before, edit);
  if (event === before) {
    return { hook, refusal, verdict, event };
  }
  const { denial, question } = signed(hook, settled({ edit }, dispatch));
  return { hook, verdict: { ...verdict, denial, question }, event };
}

function stoppedBy({ hook, refusal: failure }: Round, event: HookEvent): Outcome["stopped"] {
  const refusal = failure ?? new Refusal("denied", "A hook denied the event.", "See its reason.");
  const tool = textIn(event, "tool_name")?.slice(0, MAX_TOOL_NAME);
  refusal.about({ extension: refKey(hook.record), boundary: hook.boundary, tool });
  return { hook, refusal };
}

/** Runs the selected hooks one group after another. After a denial only vendor hooks run, as in an agent. */
export async function runHooks(
  original: HookEvent,
  selected: Selected[],
  dispatch: Dispatch,
): Promise<Outcome> {
  const verdicts: Verdict[] = [];
  let event = original;
  let stopped: Outcome["stopped"];
  // Each edit is checked against the one before. Their sum is held to the same rules, up to where a
  // tool hook, whose approval allows it, replaces the input whole.
  let baseline = original;
  for (const group of groupsOf(selected)) {
    const [first] = group;
    if (stopped !== undefined && !isCommand(first)) {
      continue;
    }
    const round = await (first.toolHook === undefined
      ? hearOne(first, event, dispatch)
      : hearTogether(group, event, dispatch));
    if (first.toolHook !== undefined && round.event !== event) {
      checkEdit(baseline, event);
      baseline = round.event;
    }
    event = round.event;
    verdicts.push(round.verdict);
    if (round.verdict.denial !== undefined && dispatch.canDeny) {
      stopped ??= stoppedBy(round, original);
    }
  }
  if (stopped === undefined) {
    checkEdit(baseline, event);
  }
  return { verdicts, event, stopped };
}
