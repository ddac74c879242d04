import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../../../shared/json-object.ts";
import type { HookEvent } from "./event.ts";
import { hookFailure } from "./verdict.ts";

type Fields = HookEvent["fields"];

const IDENTITY = "A hook cannot change tool identity or remove arguments.";
const ROLE = "Hooks cannot elevate message roles.";
export const OBSERVER = "Observer hooks cannot change or replace operation results.";

/** At any depth, since dropping `options.dry_run` loosens a call as much as dropping `dry_run`. */
function keepsKeys(before: unknown, after: unknown): boolean {
  if (Array.isArray(before)) {
    // An item is known by its place. Plain values have no keys, so a list of them may shrink.
    const items: unknown[] = Array.isArray(after) ? after : [];
    return before.every((item, index) => keepsKeys(item, items[index]));
  }
  if (!isObject(before)) {
    return true;
  }
  return (
    isObject(after) &&
    Object.keys(before).every(
      (key) => Object.hasOwn(after, key) && keepsKeys(before[key], after[key]),
    )
  );
}

function faultOf({ name, fields: before }: HookEvent, after: Fields): string | undefined {
  if (name === "PreToolUse") {
    const hasArguments =
      isObject(after.tool_input) && keepsKeys(before.tool_input, after.tool_input);
    return hasArguments && after.tool_name === before.tool_name ? undefined : IDENTITY;
  }
  if (name !== "UserPromptSubmit") {
    return OBSERVER;
  }
  if (after.role !== before.role) {
    return ROLE;
  }
  return typeof after.prompt === "string" ? undefined : "A message must stay text.";
}

/** Throws unless a hook may turn the one event into the other. */
export function checkEdit(before: HookEvent, after: HookEvent): void {
  const fault = after === before ? undefined : faultOf(before, after.fields);
  if (fault !== undefined) {
    throw hookFailure(fault);
  }
}

/** The event as later hooks get it. It is the same object when nothing changes. */
export function withFields(event: HookEvent, edit: Fields | undefined): HookEvent {
  const fields = { ...event.fields, ...edit };
  if (edit === undefined || isDeepStrictEqual(fields, event.fields)) {
    return event;
  }
  return { ...event, fields, text: JSON.stringify(fields) };
}

/** The same, for a hook that is held to the rules above. */
export function withEdit(event: HookEvent, edit: Fields | undefined): HookEvent {
  const edited = withFields(event, edit);
  checkEdit(event, edited);
  return edited;
}
