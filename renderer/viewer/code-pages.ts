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
  /** The part that differs from the line's other version. */
  emphasis?: { start: number; end: number };
}

export type PageWanted = { page: number } | { line: number };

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
    pieces.push({ ...line, text, continued: start > 0, emphasis: undefined });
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

function isWanted(page: CodeLine[], index: number, wanted: PageWanted): boolean {
  if ("page" in wanted) {
    return index === wanted.page;
  }
  return page.some((line) => line.newLine === wanted.line && !line.continued);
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
