import type { ReactNode } from "react";
import { formatNumber } from "../../shared/wording.ts";
import { ActionBar } from "./ActionBar.tsx";
import { Button } from "./Button.tsx";
import "./SelectionBar.css";

interface SelectionBarProps {
  picked: number;
  /** How many of them the filter hides. The buttons act on those too. */
  hidden?: number;
  onClear: () => void;
  children: ReactNode;
}

export function SelectionBar(props: SelectionBarProps): ReactNode {
  const { picked, hidden = 0, onClear, children } = props;
  const summary = (
    <span role="status">
      {formatNumber(picked)} selected
      {hidden > 0 && `, ${formatNumber(hidden)} of them hidden by the filter`}
    </span>
  );
  return (
    <section className="selection-bar" aria-label="Selection">
      <ActionBar summary={summary}>
        <Button variant="quiet" label="Clear selection" onClick={onClear}>
          Clear
        </Button>
        {children}
      </ActionBar>
    </section>
  );
}
