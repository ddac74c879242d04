import { type Problem, refuseProblems } from "../../../shared/failure.ts";
import { KIB } from "../base/snapshot/profile.ts";
import { repairFields } from "./frontmatter-repair.ts";
import { type Field, type FieldValue, parseYamlFields } from "./frontmatter-yaml.ts";

export const FRONTMATTER_BYTES = 64 * KIB;
const MAX_WARNINGS = 20;

// Trailing spaces and a comment are harmless. A word, as in `---js`, picks another language.
const FENCE = /^---(?:\s*|\s+#.*)$/;
const CLOSING_FENCE = /\n---(?:[^\S\n]*|[^\S\n]+#[^\n]*)(?:\n|$)/;

export type Sections =
  | { type: "plain"; body: string }
  | { type: "fenced"; source: string; sourceLine: number; body: string; bodyLine: number }
  | { type: "bad-fence" | "unclosed"; source: string; sourceLine: number };

/** A skill, command or agent file. */
export interface MarkdownFile {
  fields: Field[];
  body: string;
  bodyLine: number;
  /** Where the frontmatter is not YAML, or gives a key twice. It was read all the same. */
  faults: Problem[];
}

/** Finds the frontmatter without parsing it. Every line ending becomes a line feed. */
export function splitFrontmatter(saved: string): Sections {
  const text = saved.replace(/\r\n?/g, "\n");
  const opened = text.trimStart();
  if (!opened.startsWith("---")) {
    return { type: "plain", body: text };
  }
  const [fence = ""] = opened.split("\n", 1);
  const sourceLine = countLines(text.slice(0, text.length - opened.length)) + 1;
  const rest = opened.slice(fence.length);
  if (!FENCE.test(fence)) {
    return { type: "bad-fence", source: rest.slice(1), sourceLine };
  }
  const closing = CLOSING_FENCE.exec(rest);
  if (closing === null) {
    return { type: "unclosed", source: rest.slice(1), sourceLine };
  }
  const source = rest.slice(1, closing.index + 1);
  const body = rest.slice(closing.index + closing[0].length);
  return { type: "fenced", source, sourceLine, body, bodyLine: sourceLine + countLines(source) };
}

function countLines(text: string): number {
  let lines = 1;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) {
    lines += 1;
  }
  return lines;
}

/** Reads frontmatter as people really write it. Refuses only where its extent is in doubt. */
export function readMarkdown(file: string, text: string): MarkdownFile {
  const sections = splitFrontmatter(text);
  if (sections.type === "plain") {
    return { fields: [], body: sections.body, bodyLine: 1, faults: [] };
  }
  const line = sections.sourceLine - 1;
  if (sections.type !== "fenced") {
    const message =
      sections.type === "unclosed"
        ? "The frontmatter that opens here is never closed."
        : "The line that opens the frontmatter holds more than ---.";
    const fix = "Put --- on a line of its own, unindented, before and after the frontmatter.";
    throw refuseProblems("invalid-package", [{ file, line, message, fix }]);
  }
  const { source, sourceLine, body, bodyLine } = sections;
  if (Buffer.byteLength(source) > FRONTMATTER_BYTES) {
    const message = `The frontmatter is larger than the limit of ${FRONTMATTER_BYTES / KIB} KiB.`;
    const fix = "Move long text below the frontmatter.";
    throw refuseProblems("limit-exceeded", [{ file, line, message, fix }]);
  }
  return { ...readFields(file, source, sourceLine), body, bodyLine };
}

/** Reads the keys of YAML text that is within `FRONTMATTER_BYTES`. */
export function readFields(
  file: string,
  source: string,
  firstLine: number,
): Pick<MarkdownFile, "fields" | "faults"> {
  const parsed = parseYamlFields(source, firstLine);
  if (parsed !== undefined) {
    return { fields: parsed, faults: duplicateKeys(file, parsed) };
  }
  const { fields, strayLine } = repairFields(source, firstLine);
  const faults = fields.filter((field) => field.literal).map((field) => literalValue(file, field));
  if (strayLine !== undefined || faults.length === 0) {
    faults.unshift({
      file,
      line: strayLine ?? firstLine,
      message: "The frontmatter is not a YAML map of keys and values.",
      fix: "Start each field on its own line, as key: value.",
    });
  }
  return { fields, faults: [...faults, ...duplicateKeys(file, fields)] };
}

function literalValue(file: string, { key, line, text }: Field): Problem {
  return {
    file,
    field: key,
    line,
    message: "The value is not valid YAML, or nests or repeats too much to be read as YAML.",
    fix: text.includes("\n\n")
      ? "Put the value in quotes. If the frontmatter should end here, add its closing ---."
      : "Put the value in quotes.",
  };
}

function duplicateKeys(file: string, fields: Field[]): Problem[] {
  const seen = new Map<string, number>();
  return fields.flatMap(({ key, line }) => {
    const earlier = seen.get(key);
    seen.set(key, line);
    if (earlier === undefined) {
      return [];
    }
    const message = `The key is also on line ${earlier}, and agents differ on which one counts.`;
    return [{ file, field: key, line, message, fix: "Keep one of them." }];
  });
}

/** The faults as a review shows them: the first few, and how many more there are. */
export function faultsAsWarnings(faults: Problem[]): Problem[] {
  const shown = faults.slice(0, MAX_WARNINGS);
  const next = faults[MAX_WARNINGS];
  if (next === undefined) {
    return shown;
  }
  const message = `The frontmatter has more faults: ${faults.length - MAX_WARNINGS} not listed.`;
  return [...shown, { file: next.file, message, fix: "Fix those above, then validate again." }];
}

/** Takes the lower-case key, as agents do, before any other spelling. Of two, the last counts. */
export function findField(fields: Field[], key: string): Field | undefined {
  const spellings = fields.filter((field) => field.key.toLowerCase() === key);
  return spellings.findLast((field) => field.key === key) ?? spellings.at(-1);
}

/** The items of a list, or of text split at commas and spaces. `Bash(git add:*)` stays whole. */
export function listItems(value: FieldValue): string[] {
  if (Array.isArray(value)) {
    return value.flatMap(listItems);
  }
  if (typeof value !== "string") {
    return [];
  }
  const items = value.match(/(?:[^\s,;，、"'[\]()]|\([^()]*\))+/g) ?? [];
  return items.filter((item) => item !== "-");
}
