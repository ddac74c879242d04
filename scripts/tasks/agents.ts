import { whyNoNamespace } from "../agents/namespace.ts";
import { type AgentId, PINNED } from "../agents/pinned.ts";
import { AGENT_PROGRAMS, installAgents } from "../agents/prepare.ts";
import { buildTargets } from "../build/targets.ts";
import { PLAYWRIGHT, runProgram } from "../programs.ts";
import { requirePrograms } from "../runtime/system-packages.ts";
import { TaskFailure } from "../task-failure.ts";

/** Runs every case with the real agents. Arguments go to Playwright. */
export async function run(args: string[]): Promise<number> {
  await requirePrograms(AGENT_PROGRAMS);
  const reason = whyNoNamespace();
  if (reason !== undefined) {
    throw new TaskFailure(reason);
  }
  await installAgents(Object.keys(PINNED) as AgentId[]);
  await buildTargets(["cli", "guests"]);
  return runProgram([...PLAYWRIGHT, "--project=agents", ...args]);
}
