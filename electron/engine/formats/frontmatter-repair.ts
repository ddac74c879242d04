import { dedent, type Field, parseYamlFields } from "./frontmatter-yaml.ts";

// `key: value` with any key, or `key:value` with a plain one. A URL is neither.
const KEY = /^(?:([^\s#:-][^:]*):(?=\s|$)|([A-Za-z][\w-]*)[:：](?!\/\/))/;

interface Block {
  key: string;
  line: number;
  /** What follows the colon on the key's own line. */
  rest: string;
  lines: string[];
}

export interface RepairedFields {
  fields: Field[];
  /** The first line of any text that comes before every key. */
  strayLine?: number;
}

/** Reads text that is not YAML as a whole, one top-level key at a time. */
export function repairFields(source: string, firstLine: number): RepairedFields {
  const lines = source.split("\n");
  const margin = lines.find(hasContent)?.search(/\S/) ?? 0;
  const blocks: Block[] = [];
  let strayLine: number | undefined;

  for (const [index, indented] of lines.entries()) {
    const text = indented.slice(Math.min(margin, Math.max(0, indented.search(/\S/))));
    const match = KEY.exec(text);
    const current = blocks.at(-1);
    if (match !== null) {
      const key = (match[1] ?? match[2] ?? "").trim();
      const rest = text.slice(match[0].length);
      blocks.push({ key, line: firstLine + index, rest, lines: [text] });
    } else if (current !== undefined) {
      current.lines.push(text);
    } else if (hasContent(text)) {
      strayLine ??= firstLine + index;
    }
  }
  return { fields: blocks.flatMap(readBlock), strayLine };
}

function hasContent(line: string): boolean {
  return /^\s*[^\s#]/.test(line);
}

function readBlock({ key, line, rest, lines }: Block): Field[] {
  const parsed = parseYamlFields(`${lines.join("\n")}\n`, line);
  if (parsed !== undefined) {
    return parsed;
  }
  const last = lines.findLastIndex((text) => text.trim() !== "" && !text.startsWith("#"));
  const text = `${rest.trim()}\n${dedent(lines.slice(1, last + 1).join("\n"))}`.trim();
  const [alone] = parseYamlFields(`${key}:`, line) ?? [];
  return [{ key: alone?.key ?? key, line, value: text, text, literal: true }];
}
