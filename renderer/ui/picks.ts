/** Which items of a list are selected, for an action on all of them. */
export interface Picks<Item> {
  has: (item: Item) => boolean;
  set: (items: Item[], isPicked: boolean) => void;
}

/** Keeps them by key, so that a selection outlasts a filter and a list that is sent again. */
export function picksOf<Item, Key>(
  keys: ReadonlySet<Key>,
  keyOf: (item: Item) => Key,
  onChange: (keys: ReadonlySet<Key>) => void,
): Picks<Item> {
  return {
    has: (item) => keys.has(keyOf(item)),
    set(items, isPicked): void {
      const next = new Set(keys);
      for (const item of items) {
        next[isPicked ? "add" : "delete"](keyOf(item));
      }
      onChange(next);
    },
  };
}

/** Both ends are included, in either order. */
export function between<Item>(items: Item[], one: number, other: number): Item[] {
  return items.slice(Math.max(0, Math.min(one, other)), Math.max(one, other) + 1);
}
