import { PLAYWRIGHT, runProgram, VITEST } from "../programs.ts";
import { prepareTests } from "../runtime/prepare-tests.ts";
import { TaskFailure } from "../task-failure.ts";

/** Of the cases with real agents, only the core ones. Playwright puts the project's name first. */
const EVERY_RUN = "^(?! ?agents )|@core";

export async function run(args: string[]): Promise<number> {
  if (args.length > 0) {
    throw new TaskFailure(
      "npm test runs everything. For one file: npx vitest run <file>, or npx playwright test <file>.",
    );
  }
  const { env, unitEnv } = await prepareTests();
  const unit = await runProgram([...VITEST, "-t", "^(?!.*@slow)"], { env: unitEnv });
  const chosen = ["--grep", EVERY_RUN, "--grep-invert", "@slow"];
  return unit === 0 ? runProgram([...PLAYWRIGHT, ...chosen], { env }) : unit;
}
