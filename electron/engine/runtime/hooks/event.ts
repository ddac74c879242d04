import { readSync } from "node:fs";
import { Refusal } from "../../../../shared/failure.ts";
import { errnoOf } from "../../base/files/system-error.ts";
import { sleepSync } from "../../base/sleep-sync.ts";
import { textOf } from "../../base/snapshot/text.ts";

const MAX_EVENT_MIB = 32;
const CHUNK_BYTES = 64 * 1024;
const RETRY_MS = 2;

export interface HookEvent {
  name: string;
  fields: Record<string, unknown>;
  /** As the agent sent it, which is how a command gets it unless a hook has edited it. */
  text: string;
  /** For a tool that Plugseal calls itself: what else a pattern may know it by. */
  otherNames?: string[];
  /** For such a tool too: the ids that an agent would give its session and the call. */
  ids?: { session_id: string; tool_use_id: string };
  /** For a session of Plugseal's own: what its hooks are told. */
  session?: Record<string, unknown>;
}

function badEvent(why: string): Refusal {
  const hint = "An agent runs this command, with one JSON event on standard input.";
  return new Refusal("invalid-input", `The event ${why}.`, hint);
}

function readChunk(descriptor: number): Buffer {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  for (;;) {
    try {
      return chunk.subarray(0, readSync(descriptor, chunk));
    } catch (error) {
      if (errnoOf(error) === "EOF") {
        return Buffer.alloc(0);
      }
      if (errnoOf(error) !== "EAGAIN") {
        throw error;
      }
      sleepSync(RETRY_MS);
    }
  }
}

/** Without a stream, since loading those costs more than all the rest of an unmatched event. */
export function readEventBytes(descriptor: number): Buffer {
  const chunks: Buffer[] = [];
  let size = 0;
  for (let chunk = readChunk(descriptor); chunk.length > 0; chunk = readChunk(descriptor)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_EVENT_MIB * 1024 * 1024) {
      const message = `The event is past the limit of ${MAX_EVENT_MIB} MiB.`;
      throw new Refusal("limit-exceeded", message, "Do less in one call.");
    }
  }
  return Buffer.concat(chunks);
}

export function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};
}

/** Cursor and Copilot CLI also load Claude Code's settings, and send events of their own. */
function isForeign(fields: Record<string, unknown>): boolean {
  const isFromCopilot = "timestamp" in fields && !("transcript_path" in fields);
  return isFromCopilot || "cursor_version" in fields;
}

/** Undefined for the event of an agent that Plugseal runs no hooks in. */
export function parseEvent(bytes: Uint8Array): HookEvent | undefined {
  const text = textOf(bytes) ?? "";
  let fields: Record<string, unknown>;
  try {
    fields = fieldsOf(JSON.parse(text));
  } catch {
    throw badEvent("is not JSON");
  }
  if (isForeign(fields)) {
    return undefined;
  }
  if (typeof fields.hook_event_name !== "string") {
    throw badEvent('has no "hook_event_name"');
  }
  return { name: fields.hook_event_name, fields, text };
}

export function textIn({ fields }: HookEvent, field: string | undefined): string | undefined {
  const value = field === undefined ? undefined : fields[field];
  return typeof value === "string" ? value : undefined;
}
