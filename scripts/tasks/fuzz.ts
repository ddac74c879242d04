import { randomInt } from "node:crypto";
import { runProgram, VITEST } from "../programs.ts";
import { TaskFailure } from "../task-failure.ts";

const MUTATION_TEST = "electron/engine/base/wasm/meter/mutation.test.ts";
const DEFAULT_ROUNDS = "200000";

/** Runs the sandbox's mutation test for longer than CI does, and from a new seed. */
export async function run(args: string[]): Promise<number> {
  if (args.length > 2 || !args.every((arg) => /^\d+$/.test(arg))) {
    throw new TaskFailure("Usage: npm run fuzz -- [rounds] [seed], both whole numbers.");
  }
  const [rounds = DEFAULT_ROUNDS, seed = String(randomInt(2 ** 32))] = args;
  console.log(`To repeat this run: npm run fuzz -- ${rounds} ${seed}`);
  const env = { ...process.env, FUZZ_ROUNDS: rounds, FUZZ_SEED: seed };
  return runProgram([...VITEST, MUTATION_TEST], { env });
}
