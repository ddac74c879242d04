import type { HookAgent } from "../../engine/agents/events.ts";
import { readEventBytes } from "../../engine/runtime/hooks/event.ts";
import { handleEvent } from "../../engine/runtime/hooks/handle.ts";
import { type GlobalOptions, workspaceOf } from "../invocation.ts";

export interface HookOptions extends GlobalOptions {
  agent: HookAgent;
  event?: string;
  startCheck?: boolean;
}

const STANDARD_INPUT = 0;

/** Its output and exit code belong to the agent's protocol, so this command has no report. */
export async function hook(options: HookOptions): Promise<void> {
  const isAimed = options.global || options.workspace !== undefined;
  const answer = await handleEvent({
    agent: options.agent,
    event: options.event,
    startCheck: options.startCheck ?? false,
    read: () => readEventBytes(STANDARD_INPUT),
    workspace: () => (isAimed ? workspaceOf(options) : undefined),
  });
  if (answer !== undefined) {
    process.exitCode = answer.code;
    process.stdout.write(answer.stdout);
    process.stderr.write(answer.stderr);
  }
}
