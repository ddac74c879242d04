import { revealHidden } from "../../../../shared/hidden-text.ts";
import { type CheckDialect, type CheckPoints, momentOf } from "../../agents/checks.ts";
import { ifJson } from "../../base/config/if-json.ts";
import { textOf } from "../../base/snapshot/text.ts";
import type { HookReply } from "../hooks/answer.ts";
import { isElsewhere } from "../hooks/elsewhere.ts";
import { fieldsOf, type HookEvent } from "../hooks/event.ts";
import type { HookRequest } from "../hooks/handle.ts";
import { projectOf } from "../hooks/select.ts";
import type { Verdict } from "../hooks/verdict.ts";
import { checkDeliveries } from "./check.ts";

/** Copilot CLI does not name its event, and Cursor gives its folders in place of a `cwd`. */
function eventOf(request: HookRequest): HookEvent {
  const text = textOf(request.read()) ?? "";
  const sent = fieldsOf(ifJson(text));
  const cwd = sent.cwd || fieldsOf(sent.workspace_roots)[0];
  const fields = { ...sent, cwd, session_id: sent.session_id ?? sent.sessionId };
  return { name: request.event ?? String(sent.hook_event_name), fields, text };
}

/** For an agent that runs Plugseal's check and none of the approved hooks. */
export async function answerCheck(
  request: HookRequest,
  checks: CheckPoints,
  { stop, tell }: CheckDialect,
): Promise<HookReply | undefined> {
  const event = eventOf(request);
  const { tool_name: tool = event.fields.toolName } = event.fields;
  const moment = momentOf(checks, event.name, tool);
  if (moment === undefined) {
    return undefined;
  }
  let verdict: Verdict | undefined;
  try {
    const named = await request.workspace();
    if (!(request.onlyThere && isElsewhere(event, named))) {
      const workspace = named ?? projectOf(event);
      verdict = await checkDeliveries({ agent: request.agent, event, workspace }, moment);
    }
  } catch (error) {
    verdict = (await import("./respond.ts")).failedCheck(error, moment);
  }
  const { denial, message } = verdict ?? {};
  const output = denial
    ? stop(moment, revealHidden(denial))
    : message && tell?.(revealHidden(message));
  return output ? { code: 0, stdout: `${JSON.stringify(output)}\n`, stderr: "" } : undefined;
}
