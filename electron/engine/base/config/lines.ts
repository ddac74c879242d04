export interface Span {
  start: number;
  end: number;
}

export function splice(text: string, { start, end }: Span, insert = ""): string {
  return text.slice(0, start) + insert + text.slice(end);
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

export function lineBreakOf(text: string): string {
  return text[text.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
}

/** Where the line that ends at `end` stops, less its line break. */
export function endOfContent(text: string, end: number): number {
  const lineBreak = ["\r\n", "\n"].find((each) => text.endsWith(each, end)) ?? "";
  return end - lineBreak.length;
}

/** Goes in before the final line break, so that a file keeps its ending, or its lack of one. */
export function appendSection(text: string, lines: string[]): string {
  const lineBreak = lineBreakOf(text);
  const section = lines.join(lineBreak);
  if (text === "") {
    return section + lineBreak;
  }
  const end = endOfContent(text, text.length);
  return splice(text, { start: end, end }, lineBreak + lineBreak + section);
}

export function prependSection(text: string, lines: string[]): string {
  const lineBreak = lineBreakOf(text);
  return lines.join(lineBreak) + lineBreak + (text && lineBreak + text);
}

/** Widens whole lines by the gap that was put around them when they were added. */
export function withGap(text: string, { start, end }: Span): Span {
  if (start === 0) {
    const gap = /^(\r?\n){0,2}/.exec(text.slice(end, end + 4))?.[0] ?? "";
    return { start, end: end + gap.length };
  }
  const gap = ["\r\n\r\n", "\n\n"].find((each) => text.endsWith(each, start));
  return { start: gap === undefined ? endOfContent(text, start) : start - gap.length, end };
}
