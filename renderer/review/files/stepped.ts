export type Direction = "next" | "previous";

/** Goes round at both ends. From -1, it leads to the first or to the last. */
export function stepped(index: number, direction: Direction, count: number): number {
  if (direction === "next") {
    return index + 1 < count ? index + 1 : 0;
  }
  return index > 0 ? index - 1 : count - 1;
}
