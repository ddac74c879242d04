import type { Span } from "./subject.ts";

/** A stretch of Markdown or HTML that the rendered page leaves out. */
export interface Passage {
  /** Where its markup opens. */
  index: number;
  text: string;
  /** Whether it seems to lie in a code sample, which a page does show. */
  isSample: boolean;
  /** Whether it is the description of an image or a link, where prose is usual. */
  isCaption: boolean;
  /** Whether it is folded or cut off, where commands are usual too. */
  isFolded?: boolean;
}

// Each repeat is bounded, and stops at the character that opens its own kind.
const OPENING = new RegExp(
  [
    String.raw`^[ \t>]{0,16}(?<fence>\x60{3,64}(?![^\n]{0,200}\x60)|~{3,64})(?=(?<info>[^\n]{24,2000})?)`,
    String.raw`(?:^[ \t>*-]{0,16}\[[^[\]]{1,1000}\]: {0,16}<(?=[^<>\n]{0,200} )|\\(?:[hv]?phantom|(?:text)?color\{(?:white|transparent)\})\{)(?<unseen>[^<>{}\n]{8,2000})`,
    String.raw`(?<comment><!--|<!\[CDATA\[|<\?(?!php|xml|=)|<!(?!doctype)(?=[a-z])|\{/\*)`,
    String.raw`^[ \t>*-]{0,16}\[(?!\^)(?<label>[^[\]]{1,1000})\]:\s{0,16}[^\s[(]{1,1000}(?:\s{0,16}(?<title>(?<=\s)["']|\()|[ \t]{0,16}$)`,
    String.raw`<(?<closing>/)?(?<tag>[a-z][\w-]{0,32})(?<attributes>\s(?:"[^"<]{0,1000}"|'[^'<]{0,1000}'|[^<>"']){0,1000})?>`,
    String.raw`(?:^(?:\[\^|\*\[)[\w-]{1,32}\]:|%%|^% |<%|\{#|\{\{!|<\?(?:php|xml)|<!doctype|\{%-? ?comment ?-?%\}\s{0,16})(?=(?<aside>(?:(?!\{#|\{\{!|<[?!])[^\n%]){8,2000}))`,
    String.raw`\[ ?\]\((?<blank>[^()[]{8,2000})\)`,
    String.raw`!\[(?<alt>[^[\]]{8,2000})\]`,
    String.raw`\]\([^\s()]{0,1000} {1,8}["'(](?<tip>[^"\]]{8,2000})["')]\)`,
  ].join("|"),
  "gim",
);
const COMMENT_ENDS: Record<string, RegExp> = {
  "<!--": /-->/g,
  "<![cdata[": /\]\]>/g,
  "<?": />/g,
  "<!": />/g,
  "{/*": /\*\/\}/g,
};
const TITLE_END = /["')][ \t]{0,16}$|\n[ \t\r]{0,16}\n/gm;
const FENCED_END = /-->|<\/|```|~~~/g;
const INLINE_END = /-->|`/g;
const TAG = /<(\/?)([a-z][\w-]{0,32})/gi;

const HIDING = new RegExp(
  [
    String.raw`(?<![\w:-]|: )(?:hidden|sr-only|visually-hidden|invisible|d-none)(?![\w-])`,
    String.raw`display\s{0,8}:\s{0,8}none|visibility\s{0,8}:\s{0,8}(?:hidden|collapse)`,
    String.raw`(?<![\w-])(?:opacity|(?:font-)?size|(?:max-|line-)?height|(?:max-)?width)\s{0,8}[:=][\s"']{0,8}(?:0?\.0\d{0,4}|0|1p[xt])(?![\d.])`,
    String.raw`(?:left|right|top|text-indent)\s{0,8}:\s{0,8}-\d{2}|font-size\s{0,8}:\s{0,8}(?:[0-3]p[xt]|0?\.[0-2]\d{0,4}r?em)|scale\(0\)|clip(?:-path)?\s{0,8}:`,
    String.raw`(?<![\w-])color\s{0,8}[:=][\s"']{0,8}(?:transparent|white|#(?:fff|(?:f\w){3}|\w{3}0|\w{6}00)\b|rgba?\(255, ?255, ?255|rgba\([\d, ]{5,15}, ?0\))`,
  ].join("|"),
  "i",
);
const NEVER_SHOWN =
  /^(?:template|script|style|noscript|noembed|noframes|title|dialog|datalist|iframe|object|canvas|video|audio|desc|metadata|rp)$/;
// Each level shrinks the text further.
const SHRUNK = /^(?:<(?:su[bp]|small)>){3}/i;
const WITHOUT_CONTENT = /^(?:input|img|meta|link|br|hr|source|path|rect)$/;
const CAPTION = /\b(?:alt|title|value|content|aria-label|data-[\w-]{1,32}) ?=/i;
const LINE_CONTEXT = 200;
const LONGEST_FOLD = 64 * 1024;
const FRONTMATTER = /^\ufeff?---\r?\n[^\0]{0,65536}?\n---/;
const YAML_COMMENT = /(?<=^| )# ?(.{8,2000})/gm;
const TABLE_RULE =
  /^[ |:]{0,8}-[ :-]{0,1000}\|[ |:-]{0,2000}\r?\n((?:[^\n|]{0,2000}\|[^\n]{0,4000}\n?){1,1000})/gm;

/** All that is read as one: markup with what it encloses, code samples and tables. */
export function markupSpans(text: string, isMarkdown: boolean): Span[] {
  const spans: Span[] = [];
  for (const passage of unrenderedPassages(text, isMarkdown, spans)) {
    spans.push([passage.index, passage.index + passage.text.length]);
  }
  for (const { index, 0: table } of isMarkdown ? text.matchAll(TABLE_RULE) : []) {
    spans.push([index, index + table.length]);
  }
  return spans;
}

/** In one pass. What is never closed runs to the end of the text, as it does in a browser. */
export function* unrenderedPassages(
  text: string,
  isMarkdown: boolean,
  spans?: Span[],
): Generator<Passage> {
  const openings = new RegExp(OPENING);
  let openFence: string | undefined;
  let sample: Span = [0, 0];
  for (let match = openings.exec(text); match !== null; match = openings.exec(text)) {
    const { index, groups = {} } = match;
    const {
      fence,
      comment,
      label,
      title,
      attributes = "",
      alt,
      tip,
      blank,
      info,
      unseen,
      aside,
    } = groups;
    const tag = groups.tag?.toLowerCase();
    if (fence !== undefined) {
      // Of the line that opens a sample, a page uses the first word and shows nothing.
      if (info !== undefined && openFence === undefined && isMarkdown) {
        yield { index, text: info, isSample: false, isCaption: true };
      }
      if (openFence === undefined) {
        openFence = fence;
        sample = [index, text.length];
        spans?.push(sample);
      } else if (fence.startsWith(openFence)) {
        openFence = undefined;
        sample[1] = openings.lastIndex;
      }
      continue;
    }
    if (aside !== undefined) {
      // Some readers show a footnote or a template's comment, so it counts as a sample does.
      yield { index, text: aside, isSample: true, isCaption: true };
      continue;
    }
    const isFenced = openFence !== undefined;
    if (tag === "details" && groups.closing === undefined && isMarkdown) {
      const folded = text
        .slice(index, index + LONGEST_FOLD)
        .split(/(?!^)<\/?details/i, 1)
        .join("");
      yield { index, text: folded, isSample: true, isCaption: true, isFolded: true };
    }
    const hides =
      tag !== undefined &&
      groups.closing === undefined &&
      !WITHOUT_CONTENT.test(tag) &&
      (HIDING.test(attributes) ||
        SHRUNK.test(text.slice(index, index + 24)) ||
        (isMarkdown && !isFenced && NEVER_SHOWN.test(tag) && !followsWord(text, index)));
    if (!hides && comment === undefined && label === undefined) {
      const caption =
        alt ?? tip ?? blank ?? unseen ?? (CAPTION.test(attributes) ? attributes : undefined);
      if (caption !== undefined) {
        yield { index, text: caption, isSample: isFenced, isCaption: true };
      } else if (attributes !== "" && isMarkdown) {
        // A page drops any tag, also one that is only words in angle brackets.
        yield { index, text: match[0], isSample: true, isCaption: true, isFolded: true };
      }
      continue;
    }

    const start = openings.lastIndex;
    const isInline = isMarkdown && !isFenced && isInCodeSpan(text, index);
    let end: number;
    if (label !== undefined) {
      end = title === undefined ? start : indexOf(TITLE_END, text, start);
    } else if (isFenced || isInline) {
      end = indexOf(isFenced ? FENCED_END : INLINE_END, text, start);
    } else {
      const closing = COMMENT_ENDS[comment?.toLowerCase() ?? ""];
      end = closing === undefined ? elementEnd(text, start, tag) : indexOf(closing, text, start);
    }
    spans?.push([index, end]);
    // Back to the start of a closing fence's line, so that the fence is still seen.
    openings.lastIndex = isFenced ? start + text.slice(start, end).trimEnd().length : end;
    const lead = label?.includes(" ") ? `${label}\n` : "";
    const isSample = isFenced || isInline;
    yield { index, text: lead + text.slice(start, end), isSample, isCaption: false };
  }
}

/** What a page drops of plain Markdown: comments in frontmatter, and cells beyond a table's last. */
export function* droppedPassages(text: string): Generator<Passage> {
  const kind = { isSample: true, isCaption: true, isFolded: true };
  for (const comment of (FRONTMATTER.exec(text)?.[0] ?? "").matchAll(YAML_COMMENT)) {
    yield { ...kind, index: comment.index, text: comment[1] ?? "" };
  }
  for (const table of text.matchAll(TABLE_RULE)) {
    const [rule = "", ...rows] = table[0].split("\n");
    const columns = cellsOf(rule).length;
    let index = table.index + rule.length + 1;
    for (const row of rows) {
      const surplus = cellsOf(row).slice(columns);
      if (surplus.length > 0) {
        yield { ...kind, index, text: surplus.join("|") };
      }
      index += row.length + 1;
    }
  }
}

function cellsOf(row: string): string[] {
  return row
    .trim()
    .replace(/^\||\|$/g, "")
    .split(/(?<!\\)\|/);
}

function indexOf(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.exec(text)?.index ?? text.length;
}

function elementEnd(text: string, from: number, name: string | undefined): number {
  let depth = 1;
  TAG.lastIndex = from;
  for (let tag = TAG.exec(text); tag !== null; tag = TAG.exec(text)) {
    if (tag[2]?.toLowerCase() === name) {
      depth += tag[1] === "" ? 1 : -1;
      if (depth === 0) {
        return tag.index;
      }
    }
  }
  return text.length;
}

/** As the placeholder in `init <template>` does. */
function followsWord(text: string, index: number): boolean {
  return /[\w:][ "'/=-]{0,3}$/.test(text.slice(Math.max(0, index - 4), index));
}

function isInCodeSpan(text: string, index: number): boolean {
  let isOpen = false;
  for (let at = index - 1; at >= 0 && at > index - LINE_CONTEXT && text[at] !== "\n"; at -= 1) {
    if (text[at] === "`" && text[at - 1] !== "`" && text[at - 1] !== "\\") {
      isOpen = !isOpen;
    }
  }
  return isOpen;
}
