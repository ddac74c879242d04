import { hintText } from "../../../../shared/hint.ts";
import { isGuarded } from "../../agents/events.ts";
import { toFailure } from "../../base/files/system-error.ts";
import { answerWith, type HookReply, type Occasion } from "./answer.ts";
import { suspectCommand } from "./match.ts";
import type { HookCall, Selected } from "./select.ts";
import type { Verdict } from "./verdict.ts";

async function ownVerdict(call: HookCall): Promise<Verdict> {
  const command = suspectCommand(call.event);
  return command === undefined ? {} : (await import("./own-guard.ts")).judgeCommand(call, command);
}

/** Each step loads only what it needs: a mention of Plugseal in a command hashes nothing. */
export async function judge(
  call: HookCall,
  selected: Selected[],
  occasion: Occasion,
  before: Verdict[] = [],
): Promise<HookReply> {
  const verdicts = [await ownVerdict(call), ...before];
  if (selected.length === 0 || verdicts.some(({ denial }) => denial !== undefined)) {
    return answerWith(verdicts, occasion);
  }
  const { runAgentHooks } = await import("./agent-hooks.ts");
  const { event, stopped, verdicts: said } = await runAgentHooks(call, selected, occasion);
  verdicts.push(...said);
  if (event === call.event || stopped !== undefined) {
    return answerWith(verdicts, occasion);
  }
  verdicts.push(await ownVerdict({ ...call, event }));
  return answerWith(verdicts, occasion, event.fields);
}

/** Where it cannot be told whether a guard applies, as with an unreadable ledger, one may. */
export function answerFailure(error: unknown, occasion: Occasion): HookReply {
  const { message, hint } = toFailure(error);
  const text = `Plugseal could not check this event. ${message} ${hintText(hint)}`;
  const blocks = occasion.event === undefined || isGuarded(occasion.event);
  return answerWith([blocks ? { denial: text } : { message: text }], occasion);
}
