import type { ReactNode } from "react";
import type { JournalEvent } from "../../shared/workspace.ts";
import { SearchField } from "../ui/SearchField.tsx";
import { Select } from "../ui/Select.tsx";
import type { EventFilter } from "./filter-events.ts";
import { JOURNAL_KINDS } from "./journal-kinds.ts";

interface JournalFiltersProps {
  events: JournalEvent[];
  filter: EventFilter;
  onChange: (filter: EventFilter) => void;
}

export function JournalFilters({ events, filter, onChange }: JournalFiltersProps): ReactNode {
  const kinds = Object.entries(JOURNAL_KINDS).map(([value, { label }]) => ({ value, label }));
  const named = new Set([filter.extension, ...events.map(({ detail }) => detail.extension ?? "")]);
  const extensions = [...named]
    .filter((key) => key !== "")
    .sort()
    .map((key) => ({ value: key, label: key }));
  return (
    <search className="journal-filters">
      <SearchField
        label="Search the journal"
        value={filter.query}
        onChange={(query) => onChange({ ...filter, query })}
      />
      <Select
        label="Kind"
        options={[{ value: "", label: "Every kind" }, ...kinds]}
        value={filter.kind}
        onChange={(kind) => onChange({ ...filter, kind })}
      />
      <Select
        label="Extension"
        options={[{ value: "", label: "Every extension" }, ...extensions]}
        value={filter.extension}
        onChange={(extension) => onChange({ ...filter, extension })}
      />
    </search>
  );
}
