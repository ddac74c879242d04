import { ChevronDown, ChevronUp, Search as SearchIcon } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";
import { LONGEST_QUERY } from "../../../shared/package-search.ts";
import { formatNumber } from "../../../shared/wording.ts";
import { IconButton } from "../../ui/Button.tsx";
import { KeyHint } from "../../ui/KeyHint.tsx";
import type { Search } from "./use-search.ts";
import "../../ui/Field.css";

function statusOf({ answer }: Search): string {
  if (answer === undefined || answer.error !== undefined) {
    return "";
  }
  const { index, matches, isCut } = answer;
  const total = `${formatNumber(matches.length)}${isCut ? "+" : ""}`;
  return matches.length === 0 ? "No match" : `${formatNumber(index + 1)} of ${total}`;
}

export function SearchBar({ search }: { search: Search }): ReactNode {
  const { query, answer, setQuery, step } = search;

  function handleKey(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) {
      return;
    }
    if (event.key === "Enter") {
      event.preventDefault();
      step(event.shiftKey ? "previous" : "next");
    } else if (event.key === "Escape" && query !== "") {
      // Otherwise it would close the dialog, and the review with it.
      event.preventDefault();
      setQuery("");
    }
  }

  return (
    <div className="files-search">
      <label className="field">
        <SearchIcon />
        <input
          type="search"
          data-searches="package"
          aria-label="Search the package"
          placeholder="Search the package"
          spellCheck={false}
          maxLength={LONGEST_QUERY}
          value={query}
          onChange={(event) => setQuery(event.target.value)}
          onKeyDown={handleKey}
        />
        {query === "" && <KeyHint shortcut={{ key: "F" }} />}
      </label>
      <span className="files-status" aria-live="polite">
        {statusOf(search)}
      </span>
      {answer !== undefined && answer.matches.length > 0 && (
        <>
          <IconButton
            icon={ChevronUp}
            label="Previous match (Shift+Enter)"
            onClick={() => step("previous")}
          />
          <IconButton icon={ChevronDown} label="Next match (Enter)" onClick={() => step("next")} />
        </>
      )}
    </div>
  );
}
