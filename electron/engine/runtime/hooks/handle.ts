import { existsSync } from "node:fs";
import type { AgentId } from "../../../../shared/delivery.ts";
import { momentOf } from "../../agents/checks.ts";
import { HOOKING } from "../../agents/hooking.ts";
import { whereAtWork } from "../../base/kin.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { HookReply, Occasion } from "./answer.ts";
import { isElsewhere, sessionFolders } from "./elsewhere.ts";
import { parseEvent } from "./event.ts";
import { isIdle, projectOf, selectHooks } from "./select.ts";

export interface HookRequest {
  agent: AgentId;
  /** The event that the entry is registered for. It decides what to do with an unreadable one. */
  event?: string;
  /** For a project's entry in the user's config, which the agent runs in other projects too. */
  onlyThere?: boolean;
  read(): Uint8Array;
  /** Undefined for the project of the event's folder. */
  workspace(): Promise<Workspace | undefined> | Workspace | undefined;
}

/** Undefined when the event concerns nothing. A failure is an answer too, and may block. */
export async function handleEvent(request: HookRequest): Promise<HookReply | undefined> {
  const { agent } = request;
  const { checks } = HOOKING[agent];
  if (checks.dialect !== undefined) {
    return (await import("../check/dialect.ts")).answerCheck(request, checks, checks.dialect);
  }
  const occasion: Occasion = { agent, event: request.event, isRepeat: true };
  try {
    const event = parseEvent(request.read());
    if (event === undefined) {
      return undefined;
    }
    occasion.event = event.name;
    // Without the agent's word that this is a first attempt, holding back a stop could never end.
    occasion.isRepeat = event.fields.stop_hook_active !== false;
    const aimed = await request.workspace();
    const named = aimed && whereAtWork(aimed, sessionFolders(event));
    if (request.onlyThere && isElsewhere(event, named)) {
      return undefined;
    }
    const call = { agent, event, workspace: named ?? projectOf(event) };
    const moment = momentOf(checks, event.name, event.fields.tool_name);
    const checked =
      moment && (await (await import("../check/check.ts")).checkDeliveries(call, moment));
    const isStateless =
      named && !named.personal && !named.worktree && !existsSync(named.stateFolder);
    const said = [
      ...(checked ? [checked] : []),
      ...(isStateless ? await (await import("./unanswered.ts")).earlierGuards(call, occasion) : []),
    ];
    const selected = selectHooks(call);
    if (said.length === 0 && isIdle(call, selected)) {
      return undefined;
    }
    return await (await import("./judge.ts")).judge(call, selected, occasion, said);
  } catch (error) {
    return (await import("./judge.ts")).answerFailure(error, occasion);
  }
}
