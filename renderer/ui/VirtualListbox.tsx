import { Check } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useId, useRef } from "react";
import { indexAfterKey } from "./listbox-keys.ts";
import { between, type Picks } from "./picks.ts";
import { useVirtualRows } from "./use-virtual-rows.ts";
import "./VirtualListbox.css";

interface VirtualListboxProps<Item> {
  label: string;
  items: Item[];
  rowHeight: number;
  /** -1 when the selection is not among the items. */
  selectedIndex: number;
  onSelect: (item: Item) => void;
  /** On a click or Enter, for a list whose items open instead of showing beside it. */
  onOpen?: (item: Item) => void;
  /** Gives each row a checkbox. `selectedIndex` is then only the row that the keys are on. */
  picks?: Picks<Item>;
  children: (item: Item) => ReactNode;
}

export function VirtualListbox<Item>(props: VirtualListboxProps<Item>): ReactNode {
  const { label, items, rowHeight, selectedIndex, onSelect, onOpen, picks, children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const id = useId();

  const virtualizer = useVirtualRows(scroller, {
    count: items.length,
    rowHeight,
    activeIndex: selectedIndex,
  });

  function click(event: MouseEvent, item: Item, index: number): void {
    onSelect(item);
    const isOnBox = event.target instanceof Element && event.target.closest(".listbox-box");
    if (picks && event.shiftKey) {
      picks.set(between(items, selectedIndex < 0 ? index : selectedIndex, index), true);
    } else if (picks && (isOnBox || event.ctrlKey || event.metaKey)) {
      picks.set([item], !picks.has(item));
    } else {
      onOpen?.(item);
    }
  }

  function press(event: KeyboardEvent): void {
    const selected = items[selectedIndex];
    const index = indexAfterKey(event.key, selectedIndex, items.length);
    const next = index === undefined ? undefined : items[index];
    if (event.key === "Enter" && selected !== undefined) {
      onOpen?.(selected);
    } else if (index !== undefined && next !== undefined) {
      onSelect(next);
      if (picks && event.shiftKey) {
        // Going back over a selected row shrinks the range.
        const isBack = Math.abs(index - selectedIndex) === 1 && picks.has(next);
        const passed = between(items, selectedIndex, isBack ? selectedIndex : index);
        picks.set(passed, !(isBack && passed.every(picks.has)));
      }
    } else if (picks && event.key === " " && selected !== undefined) {
      picks.set([selected], !picks.has(selected));
    } else if (picks && event.key.toLowerCase() === "a" && (event.ctrlKey || event.metaKey)) {
      picks.set(items, !items.every(picks.has));
    } else {
      return;
    }
    // Otherwise the same key would go on to scroll, or to press a button of what it opens.
    event.preventDefault();
  }

  return (
    <div
      ref={scroller}
      className="listbox"
      role="listbox"
      aria-label={label}
      aria-activedescendant={selectedIndex < 0 ? undefined : `${id}-${selectedIndex}`}
      aria-multiselectable={picks && true}
      tabIndex={0}
      onKeyDown={press}
    >
      <div className="listbox-rows" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => {
          const item = items[index];
          return (
            item !== undefined && (
              // biome-ignore lint/a11y: the listbox keeps the focus and handles the keys
              <div
                key={index}
                id={`${id}-${index}`}
                className="listbox-option"
                role="option"
                aria-selected={picks ? picks.has(item) : index === selectedIndex}
                data-active={index === selectedIndex}
                aria-posinset={index + 1}
                aria-setsize={items.length}
                style={{ top: start, height: rowHeight }}
                onClick={(event) => click(event, item, index)}
              >
                {picks && (
                  <span className="listbox-box">
                    <Check />
                  </span>
                )}
                {children(item)}
              </div>
            )
          );
        })}
      </div>
    </div>
  );
}
