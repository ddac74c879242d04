import { whyNoNamespace } from "../agents/namespace.ts";
import { type AgentId, PINNED } from "../agents/pinned.ts";
import { prepareAgents } from "../agents/prepare.ts";
import { buildTargets } from "../build/targets.ts";
import { PLAYWRIGHT, runProgram } from "../programs.ts";
import { TaskFailure } from "../task-failure.ts";

/** Runs every case with the real agents. Arguments go to Playwright. */
export async function run(args: string[]): Promise<number> {
  await prepareAgents(Object.keys(PINNED) as AgentId[]);
  const reason = whyNoNamespace();
  if (reason !== undefined) {
    throw new TaskFailure(reason);
  }
  await buildTargets(["cli", "guests"]);
  return runProgram([...PLAYWRIGHT, "--project=agents", ...args]);
}
