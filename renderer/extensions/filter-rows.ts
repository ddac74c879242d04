import type { Installed } from "../../shared/workspace.ts";
import type { ListFilter, StatusFilter } from "../state/navigation-store.ts";

export function needsAttention({ status }: Installed): boolean {
  return status !== "enabled" && status !== "disabled";
}

function hasStatus(row: Installed, status: StatusFilter): boolean {
  if (status === "attention") {
    return needsAttention(row);
  }
  return status === "all" || row.status === status;
}

function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}

/** Every word has to appear, in any order, in the name, the id or the description. */
export function filterRows(rows: Installed[], { query, status }: ListFilter): Installed[] {
  const words = fold(query).match(/\S+/g);
  const withStatus = rows.filter((row) => hasStatus(row, status));
  if (words === null) {
    return withStatus;
  }
  return withStatus.filter(({ name, id, description }) => {
    const text = fold(`${name}\n${id}\n${description}`);
    return words.every((word) => text.includes(word));
  });
}
