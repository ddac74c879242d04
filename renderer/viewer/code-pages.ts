import type { Span } from "../../shared/package-search.ts";

/** A page is laid out whole, so these bound the work whatever the size of the file. */
export const PAGE_LINES = 1000;
export const PAGE_CHARACTERS = 60_000;

export interface CodeLine {
  text: string;
  /** `gap` stands for unchanged lines between two hunks. */
  change?: "added" | "removed" | "same" | "gap";
  oldLine?: number;
  newLine?: number;
  /** The rest of a line that began on an earlier page. */
  continued?: boolean;
  /** Which part of its line this is, if the line is too long for one page. */
  part?: Span;
  /** The part that differs from the line's other version. */
  emphasis?: Span;
}

/** The line to show, if any, and the part of it to mark. */
export interface Target {
  line?: number;
  span?: Span;
}

export type PageWanted = { page: number } | Target;

export interface CodePage {
  lines: CodeLine[];
  index: number;
  count: number;
}

export function* linesOf(text: string): Generator<CodeLine> {
  let start = 0;
  for (let newLine = 1; start < text.length; newLine += 1) {
    const feed = text.indexOf("\n", start);
    const end = feed === -1 ? text.length : feed;
    const endsInCrlf = feed > start && text[feed - 1] === "\r";
    yield { text: text.slice(start, endsInCrlf ? end - 1 : end), newLine };
    start = end + 1;
  }
}

function splitLine(line: CodeLine): CodeLine[] {
  if (line.text.length <= PAGE_CHARACTERS) {
    return [line];
  }
  const pieces: CodeLine[] = [];
  let start = 0;
  while (start < line.text.length) {
    const limit = start + PAGE_CHARACTERS;
    const splitsPair = (line.text.codePointAt(limit - 1) ?? 0) > 0xffff;
    const end = splitsPair ? limit - 1 : limit;
    const text = line.text.slice(start, end);
    pieces.push({ ...line, text, continued: start > 0, part: { start, end }, emphasis: undefined });
    start = end;
  }
  return pieces;
}

function* pagesOf(lines: Iterable<CodeLine>): Generator<CodeLine[]> {
  let page: CodeLine[] = [];
  let characters = 0;
  for (const line of lines) {
    for (const piece of splitLine(line)) {
      if (page.length === PAGE_LINES || characters + piece.text.length > PAGE_CHARACTERS) {
        yield page;
        page = [];
        characters = 0;
      }
      page.push(piece);
      characters += piece.text.length;
    }
  }
  yield page;
}

export function holdsTarget({ newLine, part }: CodeLine, { line, span }: Target): boolean {
  const column = span?.start ?? 0;
  const isInPart = part === undefined || (part.start <= column && column < part.end);
  return line !== undefined && newLine === line && isInPart;
}

function isWanted(page: CodeLine[], index: number, wanted: PageWanted): boolean {
  if ("page" in wanted) {
    return index === wanted.page;
  }
  return page.some((line) => holdsTarget(line, wanted));
}

/** Keeps one page only, so that a file of millions of lines takes no more memory than its text. */
export function findPage(lines: Iterable<CodeLine>, wanted: PageWanted): CodePage {
  const found: CodePage = { lines: [], index: 0, count: 0 };
  for (const page of pagesOf(lines)) {
    if (found.count === 0 || isWanted(page, found.count, wanted)) {
      found.lines = page;
      found.index = found.count;
    }
    found.count += 1;
  }
  return found;
}
