import type { Installed } from "../../shared/workspace.ts";
import { refOf } from "../extensions/actions.ts";
import { call } from "../state/bridge.ts";
import { fetching } from "../state/fetch-store.ts";
import { agentsToOffer } from "./LinkOffer.tsx";
import { subjectOf } from "./report.ts";
import { type EnableSet, openReviews } from "./review-store.ts";

export async function readInstalled(rows: Installed[]): Promise<EnableSet | null> {
  const items: EnableSet["items"] = [];
  for (const row of rows) {
    const label = `Reading ${subjectOf(rows)}…`;
    const read = await fetching(label, call("review", refOf(row)));
    if (!read.ok) {
      items.push({ row, name: row.name, outcome: read });
    } else if (read.value === null) {
      return null;
    } else {
      items.push({ row, name: row.name, outcome: { ok: true, value: { review: read.value } } });
    }
  }
  return { purpose: "enable", items, agents: await agentsToOffer() };
}

/** Opens one or more for review, to enable them or to approve their changes or more of their parts. */
export function reviewInstalled(rows: Installed[]): Promise<void> {
  return openReviews(() => readInstalled(rows));
}
