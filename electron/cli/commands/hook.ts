import type { AgentId } from "../../../shared/delivery.ts";
import { aimAt } from "../../engine/api/aim.ts";
import { probeAnswer } from "../../engine/api/doctor/probe.ts";
import {
  answerEvent,
  answerForPlugin,
  answerForQuestion,
  answerWithoutGrants,
} from "../../engine/api/hook.ts";
import type { Workspace } from "../../engine/api/workspaces.ts";
import { type GlobalOptions, workspaceOf } from "../invocation.ts";

export interface HookOptions extends GlobalOptions {
  agent: AgentId;
  event?: string;
  onlyThere?: boolean;
  /** The name of a whole plugin's hook. */
  run?: string;
  withoutGrants?: boolean;
  whoAsks?: boolean;
  probe?: boolean;
}

async function aimOf(options: HookOptions): Promise<Workspace | undefined> {
  if (options.global) {
    return workspaceOf(options);
  }
  return options.workspace === undefined ? undefined : aimAt(options.workspace, options.agent);
}

async function answerTo(options: HookOptions): ReturnType<typeof answerEvent> {
  if (options.probe) {
    return { code: 0, stdout: probeAnswer(workspaceOf(options)), stderr: "" };
  }
  if (options.withoutGrants) {
    return answerWithoutGrants();
  }
  if (options.run !== undefined) {
    return answerForPlugin((await aimOf(options)) ?? workspaceOf(options), options.run);
  }
  return (options.whoAsks ? answerForQuestion : answerEvent)({
    agent: options.agent,
    event: options.event,
    onlyThere: options.onlyThere,
    workspace: () => aimOf(options),
  });
}

/** Its output and exit code belong to the agent's protocol, so this command has no report. */
export async function hook(options: HookOptions): Promise<void> {
  const answer = await answerTo(options);
  if (answer !== undefined) {
    process.exitCode = answer.code;
    process.stdout.write(answer.stdout);
    process.stderr.write(answer.stderr);
  }
}
