import { common, createLowlight } from "lowlight";
import { hiddenCharacters } from "../../../shared/hidden-text.ts";
import type { CodeLine } from "../code-pages.ts";
import type { Colour, Token } from "./tokens.ts";

export interface TokenRequest {
  path: string;
  lines: CodeLine[];
}

/** Each token becomes an element, and the page has to lay them all out. */
export const MAX_TOKENS = 8000;

const lowlight = createLowlight(common);

type TreeNode = ReturnType<typeof lowlight.highlight>["children"][number];

const SCOPES: Record<Colour, string[]> = {
  keyword: ["keyword", "section", "name", "selector-tag", "bullet", "meta"],
  string: ["string", "regexp", "code", "link"],
  literal: ["number", "literal", "variable", "template-variable", "subst", "symbol"],
  name: ["title", "attr", "attribute", "built_in", "type", "property", "selector-class"],
  comment: ["comment", "quote"],
};

const COLOURS = new Map(
  Object.entries(SCOPES).flatMap(([colour, scopes]) =>
    scopes.map((scope) => [`hljs-${scope}`, colour as Colour]),
  ),
);

const INTERPRETERS: [RegExp, string][] = [
  [/^#!.*\b(?:node|deno|bun)\b/, "javascript"],
  [/^#!.*\bpython/, "python"],
  [/^#!.*\bruby\b/, "ruby"],
  [/^#!.*\bperl\b/, "perl"],
  [/^#!.*sh\b/, "bash"],
];

function languageOf({ path, lines: [first] }: TokenRequest): string | undefined {
  const ending = path.split(/[./]/).at(-1) ?? "";
  if (lowlight.registered(ending)) {
    return ending;
  }
  return INTERPRETERS.find(([shebang]) => shebang.test(first?.text.slice(0, 200) ?? ""))?.[1];
}

function* runsOf(nodes: TreeNode[], outer?: Colour): Generator<[string, Colour | undefined]> {
  for (const node of nodes) {
    if (node.type === "text") {
      yield [node.value, outer];
    } else if (node.type === "element") {
      const [scope = ""] = (node.properties.className ?? []) as string[];
      yield* runsOf(node.children, COLOURS.get(scope) ?? outer);
    }
  }
}

/** The lines follow each other in one version of the file. */
function tokenizeBlock(language: string, lines: CodeLine[]): [CodeLine, Token[]][] {
  const { children } = lowlight.highlight(language, lines.map(({ text }) => text).join("\n"));
  const tokens: Token[][] = lines.map(() => []);
  let row = 0;
  let start = 0;
  for (const [run, colour] of runsOf(children)) {
    for (const [index, { length }] of run.split("\n").entries()) {
      if (index > 0) {
        row += 1;
        start = 0;
      }
      if (colour !== undefined && length > 0) {
        tokens[row]?.push({ start, end: start + length, colour });
      }
      start += length;
    }
  }
  return lines.map((line, index) => [line, tokens[index] ?? []]);
}

/** A page of a diff holds two versions of each hunk. */
function blocksOf(lines: CodeLine[]): CodeLine[][] {
  const hunks: CodeLine[][] = [[]];
  for (const line of lines) {
    if (line.change === "gap") {
      hunks.push([]);
    } else {
      hunks.at(-1)?.push(line);
    }
  }
  return hunks.flatMap((hunk) => {
    const after = hunk.filter(({ change }) => change !== "removed");
    const hasRemoved = after.length < hunk.length;
    return hasRemoved ? [hunk.filter(({ change }) => change !== "added"), after] : [after];
  });
}

/** As Markdown, frontmatter would read as a heading. */
function frontmatterLength(language: string, lines: CodeLine[]): number {
  const isFence = ({ text }: CodeLine): boolean => text.trimEnd() === "---";
  const [first] = lines;
  if (language !== "md" || first === undefined || first.newLine !== 1 || !isFence(first)) {
    return 0;
  }
  return lines.findIndex((line, index) => index > 0 && isFence(line)) + 1;
}

/** A cut could split a character in two, and colour would draw the eye from what is hidden. */
function canBeCut({ text }: CodeLine, tokens: Token[]): boolean {
  const splitsPair = (at: number): boolean => (text.codePointAt(at - 1) ?? 0) > 0xffff;
  const hidesNothing = hiddenCharacters(text.replace(/\r$/, "")).next().done === true;
  return hidesNothing && !tokens.some(({ start, end }) => splitsPair(start) || splitsPair(end));
}

/** For each line, its tokens in order. A line with none is drawn plain. */
export function tokenize(request: TokenRequest): Token[][] {
  const language = languageOf(request);
  if (language === undefined) {
    return [];
  }
  const byLine = new Map(
    blocksOf(request.lines).flatMap((block) => {
      const length = frontmatterLength(language, block);
      return [
        ...tokenizeBlock("yaml", block.slice(0, length)),
        ...tokenizeBlock(language, block.slice(length)),
      ];
    }),
  );
  let left = MAX_TOKENS;
  return request.lines.map((line) => {
    const tokens = byLine.get(line) ?? [];
    if (tokens.length > left || !canBeCut(line, tokens)) {
      return [];
    }
    left -= tokens.length;
    return tokens;
  });
}
