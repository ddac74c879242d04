import type { Wording } from "./fault.ts";

/** What pasting or saving leaves behind. It is hard to see, so a line number is not enough. */
const STRAYS: (Wording & { pattern: RegExp })[] = [
  {
    pattern: /^```/,
    message: "A Markdown code fence (```) was pasted with the text.",
    fix: "Remove the fence at the start and the one at the end.",
  },
  {
    pattern: /^(?:<{7}|={7}|>{7}|\|{7})/,
    message: "A merge left its conflict marks here.",
    fix: "Keep the version that you want, and remove the lines of <<<<<<<, ======= and >>>>>>>.",
  },
  {
    pattern: /^\r(?!\n)/,
    message: "A line ends in a carriage return alone.",
    fix: "Save the file with LF or CRLF line endings.",
  },
  {
    pattern: /^(?! )[\p{Zs}\u200b]/u,
    message: "There is a no-break or other special space here, as in text from a web page.",
    fix: "Replace it with an ordinary space.",
  },
  {
    pattern: /^[‘’“”]/,
    message: "There is a curly quote here, as a word processor writes them.",
    fix: 'Replace it with a straight double quote (").',
  },
];

/** The cause of a syntax error, where it is stray text. `rest` starts where the parser stopped. */
export function strayText(rest: string): Wording | undefined {
  const stray = STRAYS.find(({ pattern }) => pattern.test(rest));
  return stray && { message: stray.message, fix: stray.fix };
}
