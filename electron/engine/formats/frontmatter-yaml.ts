import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  Parser,
  parseDocument,
} from "yaml";

const MAX_DEPTH = 64;
const MAX_ALIASES = 100;

export type FieldValue = string | FieldValue[] | { [key: string]: FieldValue };

/** One top-level key of a frontmatter. */
export interface Field {
  /** As the file spells it. */
  key: string;
  line: number;
  value: FieldValue;
  /** The value as text: a string as it was read, a list or map as it was written. */
  text: string;
  /** What followed a `#` on the line of an unquoted value. */
  comment?: string;
  /** Set when the value is not YAML that can be read, and was taken as it was written. */
  literal?: true;
}

class BeyondLimits extends Error {}

/** `key: words`, where no character can mean anything else to YAML. */
const PLAIN_LINE = /^([a-z][\w-]{0,63}): (\p{L}(?:[^\p{C}\s:#]|[:#](?=\S)| (?=[^\s#]))*)$/iu;

/** Most frontmatter is only such lines, and the library took a fifth of an install's time for them. */
function plainFields(source: string, firstLine: number): Field[] | undefined {
  const fields: Field[] = [];
  for (const line of source.replace(/\n$/, "").split("\n")) {
    const [, key, text] = PLAIN_LINE.exec(line) ?? [];
    if (key === undefined || text === undefined) {
      return undefined;
    }
    fields.push({ key, line: firstLine + fields.length, value: text, text });
  }
  return fields;
}

/**
 * Reads a YAML map with every scalar as a string.
 * Undefined when the text is anything else, or is past the limits on depth and aliases.
 */
export function parseYamlFields(source: string, firstLine: number): Field[] | undefined {
  return plainFields(source, firstLine) ?? libraryFields(source, firstLine);
}

function libraryFields(source: string, firstLine: number): Field[] | undefined {
  if (nestsTooDeeply(source)) {
    return undefined;
  }
  const lineCounter = new LineCounter();
  const document = parseDocument(source, {
    schema: "failsafe",
    stringKeys: true,
    // The library's own check compares every key with every other.
    uniqueKeys: false,
    prettyErrors: false,
    lineCounter,
  });
  // A warning is for a tag, as in `!important`, whose word would otherwise be dropped.
  if (document.errors.length > 0 || document.warnings.length > 0) {
    return undefined;
  }
  if (!isMap(document.contents)) {
    return document.contents === null ? [] : undefined;
  }

  const toValue = valueReader(document);
  try {
    return document.contents.items.map((pair): Field => {
      const value = toValue(pair.value, 0);
      const [start = 0, end = 0] = pair.value?.range ?? [];
      const written = source.slice(start, end);
      const indent = written.includes("\n") ? lineCounter.linePos(start).col - 1 : 0;
      const isPlain = isScalar(pair.value) && pair.value.type === "PLAIN";
      return {
        key: String(pair.key),
        line: firstLine + lineCounter.linePos(pair.key.range[0]).line - 1,
        value,
        text: typeof value === "string" ? value : dedent(" ".repeat(indent) + written),
        comment: (isPlain && pair.value?.comment) || undefined,
      };
    });
  } catch (error) {
    if (error instanceof BeyondLimits) {
      return undefined;
    }
    throw error;
  }
}

/** Asked before parsing: the library recurses, and a stack overflow in it can abort Node. */
function nestsTooDeeply(source: string): boolean {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(source)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > MAX_DEPTH) {
      return true;
    }
  }
  return false;
}

/** Counts every expansion of an alias, which stops cycles as well as exponential growth. */
function valueReader(document: Document): (node: unknown, depth: number) => FieldValue {
  let aliases = 0;
  return function toValue(node: unknown, depth: number): FieldValue {
    if (depth > MAX_DEPTH) {
      throw new BeyondLimits();
    }
    if (isAlias(node)) {
      aliases += 1;
      const target = node.resolve(document);
      if (aliases > MAX_ALIASES || !isNode(target)) {
        throw new BeyondLimits();
      }
      return toValue(target, depth);
    }
    if (isSeq(node)) {
      return node.items.map((item) => toValue(item, depth + 1));
    }
    if (isMap(node)) {
      return Object.fromEntries(
        node.items.map((pair) => [String(pair.key), toValue(pair.value, depth + 1)]),
      );
    }
    return isScalar(node) ? String(node.value ?? "") : "";
  };
}

/** Removes the indentation that all lines share, and the blank space around them. */
export function dedent(text: string): string {
  const lines = text.split("\n");
  const shared = lines
    .map((line) => line.search(/\S/))
    .reduce((least, indent) => (indent < 0 ? least : Math.min(least, indent)), text.length);
  return lines
    .map((line) => line.slice(shared))
    .join("\n")
    .trim();
}
