import { isDeepStrictEqual } from "node:util";
import { TaskFailure } from "../task-failure.ts";

export function check(step: string, seen: unknown, expected: unknown): void {
  if (!isDeepStrictEqual(seen, expected)) {
    const difference = `expected ${JSON.stringify(expected)}, saw ${JSON.stringify(seen)}`;
    throw new TaskFailure(`${step}: ${difference}`);
  }
  console.log(`  ok      ${step}: ${JSON.stringify(seen)}`);
}
