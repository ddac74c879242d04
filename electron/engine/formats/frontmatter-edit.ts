import { isDeepStrictEqual } from "node:util";
import { parseDocument } from "yaml";
import { isObject, type JsonObject } from "../../../shared/json-object.ts";
import { readFields, splitFrontmatter } from "./frontmatter.ts";
import type { Field } from "./frontmatter-yaml.ts";

const LINE = /[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g;
const BETWEEN_FIELDS = /^(?:#|\s*$)/;

interface Frontmatter {
  fields: Field[];
  /** With numbers, booleans and merges as YAML has them, wherever it is YAML. */
  values: JsonObject;
  /** Where it starts and ends among the file's lines, counted from 0. */
  start: number;
  end: number;
}

function typedValues(source: string): JsonObject {
  const document = parseDocument(source, { merge: true, uniqueKeys: false, logLevel: "silent" });
  try {
    const values: unknown = document.errors.length === 0 && document.toJS();
    return isObject(values) ? values : {};
  } catch {
    // An alias that leads nowhere, or a merge of what is no map.
    return {};
  }
}

export function frontmatterOf(text: string): Frontmatter | undefined {
  const sections = splitFrontmatter(text);
  if (sections.type !== "fenced") {
    return undefined;
  }
  const { source, sourceLine, bodyLine } = sections;
  const { fields, faults } = readFields("", source, sourceLine);
  const lines = source.split("\n");
  const values = fields.map(({ key, line, value, literal }, index) => {
    const next = fields[index + 1]?.line ?? bodyLine;
    const own = lines.slice(line - sourceLine, next - sourceLine).join("\n");
    const typed = literal || faults.length === 0 ? {} : typedValues(own);
    return key === "<<" ? typed : { [key]: value, ...typed };
  });
  const whole = faults.length === 0 ? typedValues(source) : {};
  return {
    fields,
    values: Object.assign({}, ...values, whole),
    start: sourceLine - 1,
    end: bodyLine - 2,
  };
}

/** Claude Code ends a frontmatter at the first three dashes, wherever they are. */
function oneLine(value: unknown): string {
  return JSON.stringify(value).replace(
    /-(?=--)|[\u007f-\u009f\u2028\u2029]/g,
    (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/**
 * Sets one key and keeps every other byte. Where the key has no lines of its own, as in a merge or
 * a map in braces, or another key is an alias into it, the whole frontmatter is written anew.
 */
export function withField(text: string, read: Frontmatter, key: string, value: object): string {
  const { fields, values, start, end } = read;
  const lines = text.match(LINE) ?? [];
  const ending = /[\r\n]+$/.exec(lines[start - 1] ?? "")?.[0] ?? "\n";
  const edited = [...lines];
  let written = `${key}: ${oneLine(value)}${ending}`;
  for (const [index, field] of fields.entries()) {
    if (field.key === key) {
      const own = lines.slice(field.line - 1, (fields[index + 1]?.line ?? end + 1) - 1);
      const length = own.findLastIndex((line) => !BETWEEN_FIELDS.test(line)) + 1;
      edited.fill("", field.line - 1, field.line - 1 + length);
      edited[field.line - 1] = written && `${/^ */.exec(own[0] ?? "")?.[0]}${written}`;
      written = "";
    }
  }
  const wanted = { ...values, [key]: JSON.parse(oneLine(value)) };
  const isMerged = fields.some((field) => field.key === "<<");
  if (!isMerged && isDeepStrictEqual(frontmatterOf(edited.join(""))?.values, wanted)) {
    return edited.join("");
  }
  const anew = Object.entries(wanted).map(([name, its]) => `${oneLine(name)}: ${oneLine(its)}`);
  return [...lines.slice(0, start), anew.join(ending), ending, ...lines.slice(end)].join("");
}
