import { type Match, MOST_MATCHES, type PackageSearch } from "../../../shared/package-search.ts";
import { textOf } from "../base/snapshot/text.ts";

const BEFORE = 12;
const AFTER = 80;

interface SearchedFile {
  path: string;
  bytes: Uint8Array;
}

/** Lowering the text instead would move the columns, because some letters change their length. */
function inAnyCase(query: string): RegExp {
  return new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "giu");
}

function excerptOf(text: string, { index, 0: found }: RegExpExecArray): Match["excerpt"] {
  const end = index + found.length;
  const before = text.slice(Math.max(0, index - BEFORE), index);
  const after = text.slice(end, end + AFTER);
  return {
    before: before.replace(/^.*\n|^\p{Surrogate}/su, "").trimStart(),
    text: found,
    after: after.replace(/\r?\n.*|[\r\p{Surrogate}]$/su, ""),
  };
}

function* matchesIn({ path, bytes }: SearchedFile, pattern: RegExp): Generator<Match> {
  const [inPath] = path.matchAll(pattern);
  if (inPath !== undefined) {
    yield { path, excerpt: excerptOf(path, inPath) };
  }
  const text = textOf(bytes) ?? "";
  let line = 1;
  let lineStart = 0;
  let feed = text.indexOf("\n");
  for (const found of text.matchAll(pattern)) {
    while (feed !== -1 && feed < found.index) {
      line += 1;
      lineStart = feed + 1;
      feed = text.indexOf("\n", lineStart);
    }
    const start = found.index - lineStart;
    const span = { start, end: start + found[0].length };
    yield { path, line, span, excerpt: excerptOf(text, found) };
  }
}

/** Finds plain text, in any letter case, in the paths of the files and in those that are text. */
export function searchFiles(files: Iterable<SearchedFile>, query: string): PackageSearch {
  const pattern = inAnyCase(query);
  const matches: Match[] = [];
  for (const file of files) {
    for (const match of matchesIn(file, pattern)) {
      if (matches.length === MOST_MATCHES) {
        return { matches, isCut: true };
      }
      matches.push(match);
    }
  }
  return { matches, isCut: false };
}
