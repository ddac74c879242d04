import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../../../shared/json-object.ts";
import type { HookPoint, ProgramResult } from "../../../../shared/program.ts";
import { OBSERVER } from "./edit.ts";
import { type HookEvent, textIn } from "./event.ts";
import { hookFailure, NO_REASON, type Verdict } from "./verdict.ts";

type Payload = Record<string, unknown>;

/** However it is escaped, this much fits into a request. */
const MAX_OUTPUT_LENGTH = 100_000;

const NO_GRANTS =
  "Plugins cannot grant execution privileges. " +
  "Third-party plugins cannot auto-grant permissions (security restriction).";
const BAD_ANSWER =
  'Its data must be an object with nothing but "decision" ("continue" or "deny"), ' +
  '"reason" (text) and "input" (an object).';

/** For the points at which a hook may deny: the event's field behind each key that it can send back. */
const DECIDING: Partial<Record<HookPoint, Record<string, string>>> = {
  session_start: {},
  tool_execute_before: { tool: "tool_name", args: "tool_input" },
  chat_message: { role: "role", content: "prompt" },
};

function asText(value: unknown = ""): string {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  // The cut may split a surrogate pair, which a strict JSON parser would refuse.
  return Buffer.from(text.slice(0, MAX_OUTPUT_LENGTH)).toString();
}

/** What a program's hook is told of an event. */
export function payloadOf(point: HookPoint, event: HookEvent): Payload {
  const { name, fields, session = {} } = event;
  const tool = textIn(event, "tool_name") ?? "";
  switch (point) {
    case "session_start":
    case "session_end":
      return session;
    case "chat_message":
      return { role: "user", content: textIn(event, "prompt") ?? "" };
    case "tool_execute_before":
      return { tool, args: fields.tool_input ?? {} };
    case "tool_execute_after": {
      const success = name === "PostToolUse";
      return { tool, success, output: asText(success ? fields.tool_response : fields.error) };
    }
    case "error_handle":
      return { message: asText(fields.error) };
  }
}

interface Said {
  denies: boolean;
  reason: string;
  input: Payload | undefined;
}

function readAnswer(data: unknown): Said {
  if (!isObject(data)) {
    throw hookFailure(data === "allow" ? NO_GRANTS : BAD_ANSWER);
  }
  const { decision = "continue", reason: given, input: replacement, ...others } = data;
  // Typed languages write an absent value as null.
  const reason = given ?? "";
  const input = replacement ?? undefined;
  if (decision === "allow" || (isObject(input) && input.decision === "allow")) {
    throw hookFailure(NO_GRANTS);
  }
  const isKnown = decision === "continue" || decision === "deny";
  const isClosed = Object.keys(others).length === 0;
  if (
    !isKnown ||
    !isClosed ||
    typeof reason !== "string" ||
    !(input === undefined || isObject(input))
  ) {
    throw hookFailure(BAD_ANSWER);
  }
  return { denies: decision === "deny", reason: reason.trim() || NO_REASON, input };
}

/** A key that the hook left out becomes null, so that the loss is seen and not papered over. */
function editOf(fields: Record<string, string>, sent: Payload, input: Payload): Verdict["edit"] {
  const keys = [...new Set([...Object.keys(sent), ...Object.keys(input)])];
  const changed = keys.filter((key) => !isDeepStrictEqual(input[key], sent[key]));
  const entries = changed.map((key) => {
    if (!Object.hasOwn(fields, key)) {
      const editable = Object.keys(fields).map((each) => `"${each}"`);
      const isFixed = editable.length === 0;
      throw hookFailure(isFixed ? OBSERVER : `Its input may hold only ${editable.join(" and ")}.`);
    }
    return [fields[key], input[key] ?? null];
  });
  return Object.fromEntries(entries);
}

/** Reads a program's answer to the payload that it was sent. Throws when it breaks a rule. */
export function programVerdict(point: HookPoint, sent: Payload, result: ProgramResult): Verdict {
  const { denies, reason, input } = readAnswer(result.data);
  const fields = DECIDING[point];
  if (denies && fields === undefined) {
    throw hookFailure(OBSERVER);
  }
  const message = result.notifications.map((each) => each.message).join("\n") || undefined;
  if (denies) {
    return { denial: reason, message };
  }
  return { edit: input && editOf(fields ?? {}, sent, input), message };
}
