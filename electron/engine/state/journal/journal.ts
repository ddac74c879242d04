import {
  appendFileSync,
  closeSync,
  createReadStream,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readSync,
} from "node:fs";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { type ErrorCode, Refusal } from "../../../../shared/failure.ts";
import type { JournalEvent } from "../../../../shared/workspace.ts";
import { atPath, ifReachable } from "../../base/files/system-error.ts";
import { attributionOf, type Workspace } from "../../base/workspace.ts";
import { parseEvent } from "./event.ts";
import { closeAll, journalPath, openJournalFiles, rotateIfFull } from "./files.ts";

const LINE_FEED = 0x0a;

// Nothing was judged in these cases.
const UNRECORDED = new Set<ErrorCode>(["usage", "cancelled"]);

export type JournalEntry = Pick<JournalEvent, "kind" | "detail">;

export interface JournalPage {
  /** Oldest first. */
  events: JournalEvent[];
  /** Lines that a crash cut short, or that a newer Plugseal wrote. They stay in the file. */
  unreadable: number;
}

function endsMidLine(descriptor: number): boolean {
  const { size } = fstatSync(descriptor);
  const last = Buffer.of(LINE_FEED);
  readSync(descriptor, last, 0, 1, Math.max(0, size - 1));
  return last[0] !== LINE_FEED;
}

export function appendToJournal(workspace: Workspace, entries: JournalEntry[]): void {
  const ts = new Date().toISOString();
  const lines = entries.map(({ kind, detail }) => {
    const event: JournalEvent = { schema: 1, ts, kind, ...attributionOf(workspace), detail };
    return `${JSON.stringify(event)}\n`;
  });
  const path = journalPath(workspace.home);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  rotateIfFull(workspace.home);
  const descriptor = openSync(path, "a+", 0o600);
  try {
    const separator = endsMidLine(descriptor) ? "\n" : "";
    atPath(path, () => appendFileSync(descriptor, separator + lines.join("")));
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Journals a refusal by its code and subject. Its message may quote a package, so it stays out. */
export async function journalRefusals<Value>(
  workspace: Workspace,
  action: string,
  attempt: () => Promise<Value>,
): Promise<Value> {
  try {
    return await attempt();
  } catch (error) {
    if (error instanceof Refusal && !UNRECORDED.has(error.code)) {
      noteRefusal(workspace, action, error);
    }
    throw error;
  }
}

/** Nothing was changed, so a full disk must not hide the reason for that. */
function noteIfPossible(workspace: Workspace, entry: JournalEntry): void {
  ifReachable(() => appendToJournal(workspace, [entry]));
}

export function noteRefusal(workspace: Workspace, action: string, refusal: Refusal): void {
  const detail = { action, code: refusal.code, ...refusal.subject };
  noteIfPossible(workspace, { kind: "refused", detail });
}

/** The journal is written before the commit, and so may tell of a change that had none. */
export function noteUndone(workspace: Workspace): void {
  noteIfPossible(workspace, { kind: "undone", detail: {} });
}

async function* journalLines(home: string): AsyncGenerator<string> {
  const descriptors = openJournalFiles(home);
  try {
    for (const fd of descriptors) {
      yield* createInterface({ input: createReadStream("", { fd, autoClose: false }) });
    }
  } finally {
    closeAll(descriptors);
  }
}

/** The last `limit` events that `wanted` accepts. Memory follows the limit, not the journal. */
export async function readJournal(
  home: string,
  wanted: (event: JournalEvent) => boolean,
  limit: number,
): Promise<JournalPage> {
  let events: JournalEvent[] = [];
  let unreadable = 0;
  for await (const line of journalLines(home)) {
    const event = parseEvent(line);
    if (event === undefined) {
      unreadable += line.trim() === "" ? 0 : 1;
    } else if (wanted(event)) {
      events.push(event);
    }
    if (events.length > 2 * limit) {
      events = events.slice(-limit);
    }
  }
  return { events: events.slice(-limit), unreadable };
}
