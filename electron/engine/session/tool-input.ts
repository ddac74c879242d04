import { Refusal } from "../../../shared/failure.ts";
import type { ToolInput } from "../runtime/calls.ts";

export function parseToolInput(json: string): ToolInput {
  const hint = 'Write a JSON object, such as {"path": "README.md"}.';
  let input: unknown;
  try {
    input = JSON.parse(json);
  } catch (error) {
    throw new Refusal("invalid-input", `The input is not JSON. ${(error as Error).message}`, hint);
  }
  if (typeof input !== "object" || input === null || Array.isArray(input)) {
    throw new Refusal("invalid-input", "The input is not a JSON object.", hint);
  }
  return input as ToolInput;
}
