import { type KeyboardEvent, type ReactNode, useId, useRef } from "react";
import { indexAfterKey } from "./listbox-keys.ts";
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
  children: (item: Item) => ReactNode;
}

export function VirtualListbox<Item>(props: VirtualListboxProps<Item>): ReactNode {
  const { label, items, rowHeight, selectedIndex, onSelect, onOpen, children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const id = useId();

  const virtualizer = useVirtualRows(scroller, {
    count: items.length,
    rowHeight,
    activeIndex: selectedIndex,
  });

  function choose(item: Item): void {
    onSelect(item);
    onOpen?.(item);
  }

  function move(event: KeyboardEvent): void {
    const selected = items[selectedIndex];
    if (event.key === "Enter" && selected !== undefined) {
      // Otherwise the same key would go on to press a button of what it opens.
      event.preventDefault();
      onOpen?.(selected);
    }
    const index = indexAfterKey(event.key, selectedIndex, items.length);
    const item = index === undefined ? undefined : items[index];
    if (item !== undefined) {
      event.preventDefault();
      onSelect(item);
    }
  }

  return (
    <div
      ref={scroller}
      className="listbox"
      role="listbox"
      aria-label={label}
      aria-activedescendant={selectedIndex < 0 ? undefined : `${id}-${selectedIndex}`}
      tabIndex={0}
      onKeyDown={move}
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
                aria-selected={index === selectedIndex}
                aria-posinset={index + 1}
                aria-setsize={items.length}
                style={{ top: start, height: rowHeight }}
                onClick={() => choose(item)}
              >
                {children(item)}
              </div>
            )
          );
        })}
      </div>
    </div>
  );
}
