import type { JournalEvent } from "../../../../shared/workspace.ts";
import validate from "./event-schema.ts?guard";

export function parseEvent(line: string): JournalEvent | undefined {
  try {
    const event: unknown = JSON.parse(line);
    return validate(event) ? (event as JournalEvent) : undefined;
  } catch {
    return undefined;
  }
}
