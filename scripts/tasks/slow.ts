import { PLAYWRIGHT, runProgram, VITEST } from "../programs.ts";
import { prepareTests } from "../runtime/prepare-tests.ts";

/** The cases that CI has no time for, and kills at more points. With arguments, only Playwright runs. */
export async function run(args: string[]): Promise<number> {
  const { env, unitEnv } = await prepareTests();
  const unit = args.length > 0 ? 0 : await runProgram([...VITEST, "-t", "@slow"], { env: unitEnv });
  const chosen = ["--grep", "@slow|kill.spec.ts", ...args];
  return unit || runProgram([...PLAYWRIGHT, ...chosen], { env: { ...env, KILLS_EACH: "40" } });
}
