import {
  defaultRangeExtractor,
  type Range,
  useVirtualizer,
  type Virtualizer,
} from "@tanstack/react-virtual";
import { type RefObject, useEffect } from "react";

const PADDING = 6;

interface Rows {
  count: number;
  rowHeight: number;
  /** The row to keep in sight, or -1. */
  activeIndex: number;
}

export function useVirtualRows(
  scroller: RefObject<HTMLDivElement | null>,
  { count, rowHeight, activeIndex }: Rows,
): Virtualizer<HTMLDivElement, Element> {
  // The active row has to stay in the page, or a screen reader loses its place.
  function withActive(range: Range): number[] {
    const indexes = defaultRangeExtractor(range);
    const isPresent = activeIndex < 0 || indexes.includes(activeIndex);
    return isPresent ? indexes : [...indexes, activeIndex];
  }

  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    rangeExtractor: withActive,
    overscan: 8,
    paddingStart: PADDING,
    paddingEnd: PADDING,
    scrollPaddingStart: PADDING,
    scrollPaddingEnd: PADDING,
  });

  useEffect(() => {
    if (activeIndex >= 0) {
      virtualizer.scrollToIndex(activeIndex);
    }
  }, [virtualizer, activeIndex]);

  return virtualizer;
}
