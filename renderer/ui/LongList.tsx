import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { formatNumber } from "../../shared/wording.ts";
import { Button } from "./Button.tsx";

const STEP = 200;

interface LongListProps<Item> {
  items: Item[];
  children: (item: Item, index: number) => ReactNode;
  className?: string;
  /** How many to show before the user asks for more. */
  first?: number;
  /** For a list whose items can move. Without it, the list may only grow at its end. */
  keyOf?: (item: Item) => string;
}

/** A list whose length a package decides. It always says how much is not yet shown. */
export function LongList<Item>(props: LongListProps<Item>): ReactNode {
  const { items, children, className, first = 50, keyOf } = props;
  const [shown, setShown] = useState(first);
  const rest = items.length - shown;
  const outOf = rest > STEP ? ` of ${formatNumber(rest)}` : "";
  return (
    <ul className={className}>
      {items.slice(0, shown).map((item, index) => (
        <li key={keyOf?.(item) ?? index}>{children(item, index)}</li>
      ))}
      {rest > 0 && (
        <li>
          <Button
            variant="quiet"
            size="small"
            icon={ChevronDown}
            onClick={() => setShown(shown + STEP)}
          >
            Show {Math.min(rest, STEP)} more{outOf}
          </Button>
        </li>
      )}
    </ul>
  );
}
