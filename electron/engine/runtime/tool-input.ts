import { type ErrorCode, Refusal } from "../../../shared/failure.ts";
import { isObject } from "../../../shared/json-object.ts";
import type { ToolInput } from "./calls.ts";

/** A tool's arguments as a person types them. On a command line, a mistake is one of `usage`. */
export function parseToolInput(json: string, code: ErrorCode = "invalid-input"): ToolInput {
  const hint = 'Write a JSON object, such as {"path": "README.md"}.';
  let input: unknown;
  try {
    input = JSON.parse(json);
  } catch (error) {
    throw new Refusal(code, `The input is not JSON. ${(error as Error).message}`, hint);
  }
  if (!isObject(input)) {
    throw new Refusal(code, "The input is not a JSON object.", hint);
  }
  return input;
}
