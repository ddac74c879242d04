import { Search } from "lucide-react";
import { RadioGroup } from "radix-ui";
import type { KeyboardEvent, ReactNode } from "react";
import type { ExtensionKind } from "../../shared/extension.ts";
import type { ListFilter, StatusFilter } from "../state/navigation-store.ts";
import { KeyHint } from "../ui/KeyHint.tsx";
import "../ui/Field.css";
import "./ListFilters.css";

const SEARCH_ID = "extension-search";

const STATUS_FILTERS: { status: StatusFilter; label: string }[] = [
  { status: "all", label: "All" },
  { status: "enabled", label: "Enabled" },
  { status: "disabled", label: "Disabled" },
  { status: "attention", label: "Attention" },
];

export function focusSearch(): void {
  const input = document.getElementById(SEARCH_ID);
  if (input instanceof HTMLInputElement) {
    input.focus();
    input.select();
  }
}

interface ListFiltersProps {
  kind: ExtensionKind;
  filter: ListFilter;
  onChange: (filter: ListFilter) => void;
  onArrowDown: () => void;
}

export function ListFilters({ kind, filter, onChange, onArrowDown }: ListFiltersProps): ReactNode {
  const { query, status } = filter;

  function leaveForList(event: KeyboardEvent): void {
    if (event.key === "ArrowDown" && !event.nativeEvent.isComposing) {
      event.preventDefault();
      onArrowDown();
    }
  }

  return (
    <search className="list-filters">
      <label className="field">
        <Search />
        <input
          id={SEARCH_ID}
          type="search"
          aria-label={`Search ${kind}s`}
          placeholder={`Search ${kind}s`}
          spellCheck={false}
          value={query}
          onChange={(event) => onChange({ query: event.target.value, status })}
          onKeyDown={leaveForList}
        />
        <KeyHint shortcut={{ key: "F" }} />
      </label>
      <RadioGroup.Root
        className="status-filters"
        aria-label="Status"
        value={status}
        onValueChange={(value) => onChange({ query, status: value as StatusFilter })}
      >
        {STATUS_FILTERS.map((choice) => (
          <RadioGroup.Item key={choice.status} value={choice.status}>
            {choice.label}
          </RadioGroup.Item>
        ))}
      </RadioGroup.Root>
    </search>
  );
}
