import { ALL_TARGETS, buildTargets } from "../build/targets.ts";
import { PLAYWRIGHT, runProgram } from "../programs.ts";
import { findElectron } from "../runtime/electron.ts";
import { requireSystemPackages } from "../runtime/system-packages.ts";

/** The cases that CI has no time for, and kills at more points. Arguments go to Playwright. */
export async function run(args: string[]): Promise<number> {
  await requireSystemPackages(findElectron(), ["git", "Xvfb"]);
  await buildTargets(ALL_TARGETS);
  const env = { ...process.env, KILLS_EACH: "40" };
  return runProgram([...PLAYWRIGHT, "--grep", "@slow|kill.spec.ts", ...args], { env });
}
