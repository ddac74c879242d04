import { Search } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";
import { KeyHint } from "./KeyHint.tsx";
import "./Field.css";

const PANEL_SEARCH = "input[type=search]:not([data-searches=package])";

/** Focuses the last search box in the panel, which is the one nearest to its list. */
export function focusSearch(): void {
  const input = [...document.querySelectorAll<HTMLInputElement>(PANEL_SEARCH)].at(-1);
  input?.focus();
  input?.select();
}

function leaveForList(event: KeyboardEvent): void {
  if (event.key === "ArrowDown" && !event.nativeEvent.isComposing) {
    event.preventDefault();
    event.currentTarget.closest("main")?.querySelector<HTMLElement>("[role=listbox]")?.focus();
  }
}

interface SearchFieldProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

/** Filters the panel's list, which the down arrow leads to. */
export function SearchField({ label, value, onChange }: SearchFieldProps): ReactNode {
  return (
    <label className="field">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={leaveForList}
      />
      <KeyHint shortcut={{ key: "F" }} />
    </label>
  );
}
