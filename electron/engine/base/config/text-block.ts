import { invalidConfig } from "./invalid.ts";
import { appendSection, lineAt, lineBreakOf, type Span, splice, withGap } from "./lines.ts";

interface Block {
  file: string;
  name: string;
  text: string;
  comment: "html" | "hash" | "slashes";
  /** It goes right below a shell script's first line, since the script may `exec` or `exit`. */
  script?: true;
}

export const SHEBANG = "#!/bin/sh\n";

const MARKER_LINE = /(?<=^|\n)[ \t]*((?:<!--|#|\/\/) plugseal:(?:begin|end) [^\r\n]*)/g;

function marker({ name, comment }: Block, edge: "begin" | "end"): string {
  const label = `plugseal:${edge} ${name.replace(/[^\p{L}\p{N}._:/-]/gu, encodeURIComponent)}`;
  return { html: `<!-- ${label} -->`, hash: `# ${label}`, slashes: `// ${label}` }[comment];
}

/** The lines between the markers. A space spoils whatever in them looks like a marker. */
export function blockBody({ text }: Block): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/\n$/, "")
    .replace(/plugseal:(?=begin|end)/g, "plugseal: ");
}

function locate(text: string, block: Block): Span | undefined {
  const markers = [...text.matchAll(MARKER_LINE)];
  const edges = [marker(block, "begin"), marker(block, "end")];
  const own = markers.filter(([, line = ""]) => edges.includes(line.trimEnd()));
  const [begin, end, extra] = own;
  if (begin === undefined) {
    return undefined;
  }
  const isPair = own.every(([, line = ""], index) => line.trimEnd() === edges[index]);
  if (end === undefined || !isPair || markers.indexOf(end) !== markers.indexOf(begin) + 1) {
    const fix = `Keep one "${edges[0]}" line followed by one "${edges[1]}" line, or remove the block.`;
    const line = lineAt(text, (extra ?? begin).index);
    throw invalidConfig(block.file, "The markers of Plugseal's block do not pair up.", fix, line);
  }
  return { start: begin.index, end: end.index + end[0].length };
}

export function readBlock(text: string, block: Block): string | undefined {
  const span = locate(text, block);
  return span && text.slice(span.start, span.end).split(/\r?\n/).slice(1, -1).join("\n");
}

export function putBlock(text: string, block: Block): string {
  const lines = [marker(block, "begin"), ...blockBody(block).split("\n"), marker(block, "end")];
  const span = locate(text, block);
  if (span === undefined && block.script) {
    const [first, ...rest] = (text || SHEBANG).split("\n");
    return [first, ...lines, ...rest].join("\n");
  }
  return span === undefined
    ? appendSection(text, lines)
    : splice(text, span, lines.join(lineBreakOf(text)));
}

export function removeBlock(text: string, block: Block): string {
  const span = locate(text, block);
  if (span !== undefined && block.script) {
    return splice(text, { start: span.start, end: span.end + 1 });
  }
  return span === undefined ? text : splice(text, withGap(text, span));
}
