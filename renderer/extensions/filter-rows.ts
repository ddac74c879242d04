import type { Installed } from "../../shared/workspace.ts";
import type { ListFilter, StatusFilter } from "../state/navigation-store.ts";
import { filterByWords } from "../ui/word-filter.ts";

function needsAttention({ status, standing: selection }: Installed): boolean {
  if (status === "enabled") {
    return selection?.state === "blocked" || selection?.state === "shadowed";
  }
  return status !== "disabled";
}

function hasStatus(row: Installed, status: StatusFilter): boolean {
  if (status === "attention") {
    return needsAttention(row);
  }
  return status === "all" || row.status === status;
}

export function filterRows(rows: Installed[], { query, status }: ListFilter): Installed[] {
  const withStatus = rows.filter((row) => hasStatus(row, status));
  return filterByWords(withStatus, query, ({ name, id, description }) => [name, id, description]);
}
