import { isObject, type JsonObject } from "../../../../shared/json-object.ts";
import { fieldsOf } from "./event.ts";

/** A hook's output as JSON. Undefined for what an agent takes as plain text, or as broken. */
export function outputOf(stdout: string): JsonObject | undefined {
  try {
    const output: unknown = JSON.parse(stdout.trim());
    return isObject(output) ? output : undefined;
  } catch {
    return undefined;
  }
}

/** The same answer without a yes. Changed input stays, since permission is then decided on it. */
export function withoutGrants(stdout: string): string {
  const output = outputOf(stdout);
  if (output === undefined) {
    // Plain text says nothing on these events, and another parser might find a yes in it.
    return stdout.trim().startsWith("{") ? "{ not JSON }" : "";
  }
  const specific = fieldsOf(output.hookSpecificOutput);
  if (output.decision === "approve") {
    delete output.decision;
    delete output.reason;
  }
  if (specific.permissionDecision === "allow") {
    delete specific.permissionDecision;
    delete specific.permissionDecisionReason;
  }
  delete specific.updatedPermissions;
  delete fieldsOf(specific.decision).updatedPermissions;
  if (fieldsOf(specific.decision).behavior === "allow" || specific.action === "accept") {
    delete output.hookSpecificOutput;
  }
  return JSON.stringify(output);
}
