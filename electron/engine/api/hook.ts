import type { Workspace } from "../base/workspace.ts";
import type { HookReply } from "../runtime/hooks/answer.ts";
import { readEventBytes } from "../runtime/hooks/event.ts";
import { withoutGrants } from "../runtime/hooks/grants.ts";
import { type HookRequest, handleEvent } from "../runtime/hooks/handle.ts";

export { decodeWord } from "../base/encoded-word.ts";

const STANDARD_INPUT = 0;

/** Reads an agent's event from standard input, and gives the reply in that agent's protocol. */
export function answerEvent(request: Omit<HookRequest, "read">): Promise<HookReply | undefined> {
  return handleEvent({ ...request, read: () => readEventBytes(STANDARD_INPUT) });
}

/** Reads an agent's call of a server's tool, and tells it not to ask if Plugseal does. */
export async function answerForQuestion(
  request: Omit<HookRequest, "read">,
): Promise<HookReply | undefined> {
  const { answerWhoAsks } = await import("../runtime/gateway/who-asks.ts");
  const answer = await answerWhoAsks({ ...request, read: () => readEventBytes(STANDARD_INPUT) });
  return answer && { code: 0, stdout: `${JSON.stringify(answer)}\n`, stderr: "" };
}

/** Runs one hook of a whole plugin or a lone skill, for the agent that has it. */
export async function answerForPlugin(workspace: Workspace, name: string): Promise<HookReply> {
  const input = readEventBytes(STANDARD_INPUT).toString();
  if (name.startsWith("skill:")) {
    return (await import("../runtime/hooks/lone-skill.ts")).runSkillHook(workspace, name, input);
  }
  const { runWrapped } = await import("../runtime/hooks/wrapped.ts");
  return runWrapped(workspace, name, input);
}

/** Reads a hook's answer from standard input, and gives it back with no yes in it. */
export function answerWithoutGrants(): HookReply {
  return { code: 0, stdout: withoutGrants(readEventBytes(STANDARD_INPUT).toString()), stderr: "" };
}
