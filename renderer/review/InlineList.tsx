import type { ReactNode } from "react";
import { LongList } from "../ui/LongList.tsx";
import "./InlineList.css";

interface InlineListProps<Item> {
  label: string;
  items: Item[];
  first?: number;
  children: (item: Item) => ReactNode;
}

/** A label, and then short items that wrap as words do. */
export function InlineList<Item>({ label, first = 20, ...list }: InlineListProps<Item>): ReactNode {
  return (
    <div className="inline-list">
      <span className="faint">{label}</span>
      <LongList first={first} {...list} />
    </div>
  );
}
