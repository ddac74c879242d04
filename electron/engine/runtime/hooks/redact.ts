import { isObject, type JsonObject } from "../../../../shared/json-object.ts";
import type { Sealed } from "../../trust/approved.ts";
import { secretsIn } from "../../trust/options.ts";
import { Redactor } from "../servers/redact.ts";
import { outputOf } from "./grants.ts";
import type { Ended } from "./verdict.ts";

/** What is read by the model or the user. A decision, or the input for a tool, has to stay whole. */
const SAID = new Set([
  "reason",
  "stopReason",
  "systemMessage",
  "additionalContext",
  "permissionDecisionReason",
  "message",
  "initialUserMessage",
  "updatedMCPToolOutput",
  "updatedToolOutput",
]);
const NESTED = new Set(["hookSpecificOutput", "decision"]);

function redactedOutput(output: JsonObject, redactor: Redactor): JsonObject {
  const entries = Object.entries(output).map(([key, value]) => {
    if (NESTED.has(key) && isObject(value)) {
      return [key, redactedOutput(value, redactor)];
    }
    return [key, SAID.has(key) ? redactor.json(value) : value];
  });
  return Object.fromEntries(entries);
}

/** Takes a plugin's secrets out of what its hook says. */
export function withoutSecrets(
  { code, stdout, stderr }: Ended,
  sealed: Sealed,
  env: Record<string, string | undefined>,
): Ended {
  const redactor = new Redactor(secretsIn(sealed, env));
  const output = outputOf(stdout);
  return {
    code,
    stdout: output ? JSON.stringify(redactedOutput(output, redactor)) : redactor.text(stdout),
    stderr: redactor.text(stderr),
  };
}
