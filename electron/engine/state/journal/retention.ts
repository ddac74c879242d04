import type { JournalKind } from "../../../../shared/workspace.ts";
import { parseEvent } from "./event.ts";

/** What decides which bytes may run, and on whose word. Nothing else can push one of these out. */
const DECISIONS = new Set<JournalKind>([
  "enabled",
  "updated",
  "disabled",
  "removed",
  "recovered",
  "commands-accepted",
  "boundary-approved",
  "boundary-revoked",
  "risk-accepted",
  "declined",
  "undeclined",
  "publisher-trusted",
  "publisher-revoked",
  "review-signed",
  "review-withdrawn",
  "reviewer-trusted",
  "reviewer-revoked",
  "tools-pinned",
  "rules-approved",
  "rules-revoked",
  "rules-edited",
  "adopted",
  "adoption-undone",
  "moved",
  "undone",
]);

/** In the order in which they give way. Refusals are never kept. */
const RANKS = ["call", "other", "decision"] as const;

function rankOf(line: string): (typeof RANKS)[number] | undefined {
  const kind = parseEvent(line)?.kind;
  if (kind === "refused" || line.trim() === "") {
    return undefined;
  }
  if (kind === "call-approved") {
    return "call";
  }
  // A line that cannot be read may be a newer Plugseal's.
  return kind !== undefined && DECISIONS.has(kind) ? "decision" : "other";
}

/** The lines that are worth keeping, in order and within `maxBytes`. Of a rank, the oldest go first. */
export function worthKeeping(text: string, maxBytes: number): string {
  const lines = text.split("\n").flatMap((line) => {
    const rank = rankOf(line);
    return rank === undefined ? [] : [{ rank, text: `${line}\n` }];
  });
  let size = lines.reduce((sum, line) => sum + Buffer.byteLength(line.text), 0);
  for (const rank of RANKS) {
    for (const line of lines) {
      if (size > maxBytes && line.rank === rank) {
        size -= Buffer.byteLength(line.text);
        line.text = "";
      }
    }
  }
  return lines.map((line) => line.text).join("");
}
