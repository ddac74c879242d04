export type Glob = (text: string) => boolean;

const WILDCARD = /(?<!\\)\*/;

/** The pattern that matches this text and no other. */
export function literalPattern(text: string): string {
  return text.replaceAll("*", "\\*");
}

export function hasWildcard(pattern: string): boolean {
  return WILDCARD.test(pattern);
}

/** `*` matches anything, and `\*` a star. Each piece is searched for once: nothing backtracks. */
export function compileGlob(pattern: string): Glob {
  const [first = "", ...middle] = pattern
    .split(WILDCARD)
    .map((piece) => piece.replaceAll("\\*", "*"));
  const last = middle.pop();
  if (last === undefined) {
    return (text) => text === first;
  }
  return (text) => {
    if (!text.startsWith(first) || !text.endsWith(last)) {
      return false;
    }
    let at = first.length;
    for (const piece of middle) {
      const found = text.indexOf(piece, at);
      if (found === -1) {
        return false;
      }
      at = found + piece.length;
    }
    return at <= text.length - last.length;
  };
}
