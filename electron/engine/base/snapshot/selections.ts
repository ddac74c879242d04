/** Each selection costs a digest, and every further group doubles their number. */
const MAX_GROUPS = 6;

/**
 * The ways to take some of the items, all of them first. A few are chosen one by one. More are
 * chosen by their kind, and the last kinds together.
 */
export function* selections<Item>(
  items: readonly Item[],
  kindOf: (item: Item) => string,
): Iterable<Item[]> {
  const kinds = items.map((item, index) => (items.length > MAX_GROUPS ? kindOf(item) : `${index}`));
  const groups = new Map(
    [...new Set(kinds)].map((kind, index) => [kind, Math.min(index, MAX_GROUPS - 1)]),
  );
  const bits = kinds.map((kind) => 1 << (groups.get(kind) ?? 0));
  for (let mask = 2 ** Math.min(groups.size, MAX_GROUPS) - 1; mask >= 0; mask -= 1) {
    yield items.filter((_item, index) => ((bits[index] ?? 0) & mask) !== 0);
  }
}
