import type { HookReply } from "../runtime/hooks/answer.ts";
import { readEventBytes } from "../runtime/hooks/event.ts";
import { type HookRequest, handleEvent } from "../runtime/hooks/handle.ts";

const STANDARD_INPUT = 0;

/** Reads an agent's event from standard input, and gives the reply in that agent's protocol. */
export function answerEvent(request: Omit<HookRequest, "read">): Promise<HookReply | undefined> {
  return handleEvent({ ...request, read: () => readEventBytes(STANDARD_INPUT) });
}
