import { ALL_TARGETS, buildTargets } from "../build/targets.ts";
import { PLAYWRIGHT, runProgram, VITEST } from "../programs.ts";
import { findElectron } from "../runtime/electron.ts";
import { requireSystemPackages } from "../runtime/system-packages.ts";
import { pathWithUv } from "../runtime/uv.ts";

/** The cases that CI has no time for, and kills at more points. With arguments, only Playwright runs. */
export async function run(args: string[]): Promise<number> {
  await requireSystemPackages(findElectron(), ["git", "Xvfb"]);
  await buildTargets(ALL_TARGETS);
  const env = { ...process.env, KILLS_EACH: "40", PATH: pathWithUv() };
  const unit = args.length > 0 ? 0 : await runProgram([...VITEST, "-t", "@slow"], { env });
  return unit || runProgram([...PLAYWRIGHT, "--grep", "@slow|kill.spec.ts", ...args], { env });
}
