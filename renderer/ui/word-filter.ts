function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}

/** Keeps the items in whose texts every word of the query appears, in any order. */
export function filterByWords<Item>(
  items: Item[],
  query: string,
  textsOf: (item: Item) => (string | undefined)[],
): Item[] {
  const words = fold(query).match(/\S+/g);
  if (words === null) {
    return items;
  }
  return items.filter((item) => {
    const text = fold(textsOf(item).join("\n"));
    return words.every((word) => text.includes(word));
  });
}
