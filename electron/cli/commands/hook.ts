import type { AgentId } from "../../../shared/delivery.ts";
import { answerEvent } from "../../engine/api/hook.ts";
import { type GlobalOptions, workspaceOf } from "../invocation.ts";

export interface HookOptions extends GlobalOptions {
  agent: AgentId;
  event?: string;
  startCheck?: boolean;
}

/** Its output and exit code belong to the agent's protocol, so this command has no report. */
export async function hook(options: HookOptions): Promise<void> {
  const isAimed = options.global || options.workspace !== undefined;
  const answer = await answerEvent({
    agent: options.agent,
    event: options.event,
    startCheck: options.startCheck ?? false,
    workspace: () => (isAimed ? workspaceOf(options) : undefined),
  });
  if (answer !== undefined) {
    process.exitCode = answer.code;
    process.stdout.write(answer.stdout);
    process.stderr.write(answer.stderr);
  }
}
