import { buildTargets } from "../build/targets.ts";
import { PLAYWRIGHT, runProgram } from "../programs.ts";

/** Kills each kind of change at more points than CI has time for. Arguments go to Playwright. */
export async function run(args: string[]): Promise<number> {
  await buildTargets(["cli", "guests"]);
  const env = { ...process.env, KILLS_EACH: "40" };
  return runProgram([...PLAYWRIGHT, "e2e/faults/kill.spec.ts", ...args], { env });
}
