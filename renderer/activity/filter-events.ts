import type { JournalEvent } from "../../shared/workspace.ts";
import { filterByWords } from "../ui/word-filter.ts";
import { journalSentence } from "./journal-sentence.ts";

/** An empty text matches everything. */
export interface EventFilter {
  kind: string;
  extension: string;
  query: string;
}

export const EVERY_EVENT: EventFilter = { kind: "", extension: "", query: "" };

export function filterEvents(events: JournalEvent[], filter: EventFilter): JournalEvent[] {
  const chosen = events
    .filter(({ kind }) => filter.kind === "" || kind === filter.kind)
    .filter(({ detail }) => filter.extension === "" || detail.extension === filter.extension);
  return filterByWords(chosen, filter.query, (event) => [
    journalSentence(event),
    ...Object.values(event.detail),
  ]);
}
