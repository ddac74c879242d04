import type { ReactNode } from "react";
import type { ExtensionKind } from "../../shared/extension.ts";
import type { ListFilter, StatusFilter } from "../state/navigation-store.ts";
import { SearchField } from "../ui/SearchField.tsx";
import { type Segment, Segments } from "../ui/Segments.tsx";
import "./ListFilters.css";

const STATUS_FILTERS: Segment<StatusFilter>[] = [
  { value: "all", label: "All" },
  { value: "enabled", label: "Enabled" },
  { value: "disabled", label: "Disabled" },
  { value: "attention", label: "Attention" },
];

interface ListFiltersProps {
  kind: ExtensionKind;
  filter: ListFilter;
  onChange: (filter: ListFilter) => void;
}

export function ListFilters({ kind, filter, onChange }: ListFiltersProps): ReactNode {
  return (
    <search className="list-filters">
      <SearchField
        label={`Search ${kind}s`}
        value={filter.query}
        onChange={(query) => onChange({ ...filter, query })}
      />
      <Segments
        label="Status"
        segments={STATUS_FILTERS}
        value={filter.status}
        onChange={(status) => onChange({ ...filter, status })}
      />
    </search>
  );
}
