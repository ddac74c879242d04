import { type KeyboardEvent, type ReactNode, useId, useMemo, useRef, useState } from "react";
import { indexAfterKey } from "../../ui/listbox-keys.ts";
import { useVirtualRows } from "../../ui/use-virtual-rows.ts";
import type { FilePlace, OpenFile } from "../controls.ts";
import { TreeLabel } from "./TreeLabel.tsx";
import { FOLDED_AT_FIRST, type TreeRow } from "./tree-rows.ts";
import "../../ui/VirtualListbox.css";

const ROW_HEIGHT = 28;
const INDENT = 10;
const DEEPEST_INDENT = 5;

function nextStartingWith(letter: string, rows: TreeRow[], after: number): TreeRow | undefined {
  const around = [...rows.slice(after + 1), ...rows.slice(0, after)];
  return around.find(({ name }) => name.toLowerCase().startsWith(letter.toLowerCase()));
}

interface FileTreeProps {
  allRows: TreeRow[];
  place: FilePlace;
  onSelect: OpenFile;
}

export function FileTree({ allRows, place, onSelect }: FileTreeProps): ReactNode {
  const [folded, setFolded] = useState(FOLDED_AT_FIRST);
  const [activeKey, setActiveKey] = useState(place.path);
  const [revealed, setRevealed] = useState<FilePlace>();
  const scroller = useRef<HTMLDivElement>(null);
  const id = useId();

  // A link or a finding can open a file that lies in a folded branch.
  if (revealed !== place) {
    const ancestors = allRows.find(({ key }) => key === place.path)?.ancestors ?? [];
    setRevealed(place);
    setActiveKey(place.path);
    if (ancestors.some((key) => folded.has(key))) {
      setFolded(new Set([...folded].filter((key) => !ancestors.includes(key))));
    }
  }

  const rows = useMemo(
    () => allRows.filter(({ ancestors }) => !ancestors.some((key) => folded.has(key))),
    [allRows, folded],
  );
  const activeIndex = rows.findIndex(({ key }) => key === activeKey);
  const virtualizer = useVirtualRows(scroller, {
    count: rows.length,
    rowHeight: ROW_HEIGHT,
    activeIndex,
  });

  function moveTo(row: TreeRow | undefined): void {
    if (row !== undefined) {
      setActiveKey(row.key);
    }
    if (row?.entry !== undefined) {
      onSelect({ path: row.entry.path });
    }
  }

  function press(row: TreeRow): void {
    moveTo(row);
    if (row.entry === undefined) {
      const next = new Set(folded);
      if (!next.delete(row.key)) {
        next.add(row.key);
      }
      setFolded(next);
    }
  }

  function actionOf(key: string): (() => void) | undefined {
    const row = rows[activeIndex];
    const index = indexAfterKey(key, activeIndex, rows.length);
    if (index !== undefined) {
      return () => moveTo(rows[index]);
    }
    if (row === undefined) {
      return undefined;
    }
    const isOpen = row.entry === undefined && !folded.has(row.key);
    if (key === "ArrowRight" && row.entry === undefined) {
      return () => (isOpen ? moveTo(rows[activeIndex + 1]) : press(row));
    }
    if (key === "ArrowLeft") {
      const parent = rows.find((each) => each.key === row.ancestors.at(-1));
      return () => (isOpen ? press(row) : moveTo(parent));
    }
    if (key === "Enter" || key === " ") {
      return () => press(row);
    }
    return key.length === 1 ? () => moveTo(nextStartingWith(key, rows, activeIndex)) : undefined;
  }

  function handleKey(event: KeyboardEvent): void {
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    const action = isShortcut ? undefined : actionOf(event.key);
    if (action !== undefined) {
      event.preventDefault();
      action();
    }
  }

  return (
    <div
      ref={scroller}
      className="listbox file-tree"
      role="tree"
      aria-label="Files"
      aria-activedescendant={activeIndex < 0 ? undefined : `${id}-${activeIndex}`}
      tabIndex={0}
      onKeyDown={handleKey}
    >
      <div className="listbox-rows" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => {
          const row = rows[index];
          const indent = INDENT * Math.min(row?.ancestors.length ?? 0, DEEPEST_INDENT);
          return (
            row !== undefined && (
              // biome-ignore lint/a11y: the tree keeps the focus and handles the keys
              <div
                key={row.key}
                id={`${id}-${index}`}
                className="listbox-option"
                role="treeitem"
                aria-level={row.ancestors.length + 1}
                aria-posinset={row.position}
                aria-setsize={row.siblings}
                aria-expanded={row.entry ? undefined : !folded.has(row.key)}
                aria-selected={row.entry ? row.key === place.path : undefined}
                data-active={index === activeIndex}
                style={{ top: start, height: ROW_HEIGHT, paddingLeft: 4 + indent }}
                onClick={() => press(row)}
              >
                <TreeLabel row={row} isFolded={folded.has(row.key)} />
              </div>
            )
          );
        })}
      </div>
    </div>
  );
}
