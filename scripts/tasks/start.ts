import { ALL_TARGETS, buildTargets } from "../build/targets.ts";
import { CALLER_FOLDER, CLI } from "../paths.ts";
import { runProgram } from "../programs.ts";
import { prepareAppCommand } from "../runtime/app-command.ts";
import { hasDisplay } from "../runtime/display.ts";

const REFERENCE_REVIEW = ["review", "examples/plugins/release-review"];

export async function run(args: string[]): Promise<number> {
  await buildTargets(ALL_TARGETS);
  if (!hasDisplay()) {
    console.log("There is no display, so the window cannot open. The CLI does the same work:");
    console.log(`\n$ plugseal ${REFERENCE_REVIEW.join(" ")}\n`);
    return runProgram([process.execPath, CLI, ...REFERENCE_REVIEW]);
  }
  const app = await prepareAppCommand();
  return runProgram([...app, ...args], { cwd: CALLER_FOLDER });
}
