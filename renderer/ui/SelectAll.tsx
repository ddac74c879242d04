import type { ReactNode } from "react";
import { formatNumber } from "../../shared/wording.ts";
import type { Picks } from "./picks.ts";
import "./SelectAll.css";

interface SelectAllProps<Item> {
  /** What the filter shows. */
  items: Item[];
  picks: Picks<Item>;
}

export function SelectAll<Item>({ items, picks }: SelectAllProps<Item>): ReactNode {
  const picked = items.filter(picks.has).length;
  const isAll = picked > 0 && picked === items.length;
  function showMixed(input: HTMLInputElement | null): void {
    if (input !== null) {
      input.indeterminate = picked > 0 && !isAll;
    }
  }
  return (
    <label className="select-all faint">
      <input
        ref={showMixed}
        type="checkbox"
        checked={isAll}
        onChange={() => picks.set(items, !isAll)}
      />
      Select all {formatNumber(items.length)}
    </label>
  );
}
