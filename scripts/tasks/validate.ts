import { buildTargets } from "../build/targets.ts";
import { CALLER_FOLDER, CLI } from "../paths.ts";
import { runProgram } from "../programs.ts";

export async function run(args: string[]): Promise<number> {
  await buildTargets(["cli"]);
  return runProgram([process.execPath, CLI, "validate", ...args], { cwd: CALLER_FOLDER });
}
