import { stringify } from "smol-toml";
import { assertShallow, invalidConfig, unsafeEdit } from "./invalid.ts";
import {
  appendSection,
  endOfContent,
  lineBreakOf,
  prependSection,
  type Span,
  splice,
  withGap,
} from "./lines.ts";
import {
  isTable,
  outline,
  parseOrRefuse,
  parseToml,
  type Statement,
  startsWith,
  type Table,
  tomlString,
} from "./toml-outline.ts";
import { isContainer, isOnlySet, nest, valueAt } from "./values.ts";

interface TomlPlace {
  file: string;
  path: string[];
}

/** Sets the value at a key, or removes it. A new key goes first or last in its table. */
export interface TomlChange {
  path: string[];
  value?: string | boolean;
  place?: "first" | "last";
}

/** Whether the text is `before` with `value` at `path`, and no other change. */
function readsBack(edited: string, before: Table, path: string[], value: unknown): boolean {
  try {
    return isOnlySet(before, parseToml(edited), path, value);
  } catch {
    return false;
  }
}

function parseConfig(file: string, text: string): Table {
  const root = parseOrRefuse(text, (message, fix, line) => invalidConfig(file, message, fix, line));
  assertShallow<unknown>(file, root, (value) => (isContainer(value) ? Object.values(value) : []));
  return root;
}

/** A table can be added to, or taken from, only tables that are not written as one value. */
function requireOpenParents(text: string, root: Table, { file, path }: TomlPlace): void {
  const closed = outline(text).find(
    (each) =>
      each.path.length < path.length &&
      startsWith(path, each.path) &&
      (each.value !== undefined || !isTable(valueAt(root, each.path))),
  );
  if (closed !== undefined) {
    const name = closed.path.join(".");
    const form = isTable(valueAt(root, closed.path)) ? "an inline table" : "not a table";
    const fix = `Write each of its entries under a header of its own, as [${name}.<name>].`;
    throw invalidConfig(file, `${name} is ${form}.`, fix, closed.line);
  }
}

/** The runs of lines that make up a table and its sub-tables. Comment lines part the runs. */
function runsOf(text: string, statements: Statement[]): Span[] {
  const runs: Span[] = [];
  for (const statement of statements) {
    const end = endOfContent(text, statement.end);
    const run = runs.at(-1);
    if (run !== undefined && text.slice(run.end, statement.start).trim() === "") {
      run.end = end;
    } else {
      runs.push({ start: statement.start, end });
    }
  }
  return runs;
}

function statementsOf(text: string, path: string[]): Statement[] {
  return outline(text).filter((each) => startsWith(each.path, path));
}

function removeRuns(text: string, runs: Span[]): string {
  const kept: string[] = [];
  let position = 0;
  for (const { start, end } of runs.map((run) => withGap(text, run))) {
    kept.push(text.slice(position, start));
    position = end;
  }
  return kept.join("") + text.slice(position);
}

export function readToml(text: string, place: TomlPlace): unknown {
  const root = parseConfig(place.file, text);
  const value = valueAt(root, place.path);
  if (value === undefined) {
    requireOpenParents(text, root, place);
  }
  return value;
}

export function putToml(text: string, place: TomlPlace, value: unknown): string {
  const { file, path } = place;
  const before = parseConfig(file, text);
  requireOpenParents(text, before, place);

  const lines = stringify(nest(path, value)).trim().split("\n");
  const statements = statementsOf(text, path);
  const runs = runsOf(text, statements);
  const [run] = runs;
  const hasHeader = statements[0]?.value === undefined;
  const standsAlone = runs.length === 1 && hasHeader === isTable(value);
  // A key belongs to the header above it, so a top-level one has to go first.
  const addSection = isTable(value) ? appendSection : prependSection;
  const edited =
    run !== undefined && standsAlone
      ? splice(text, run, lines.join(lineBreakOf(text)))
      : addSection(removeRuns(text, runs), lines);

  if (!readsBack(edited, before, path, value)) {
    throw unsafeEdit(file, path);
  }
  return edited;
}

export function removeToml(text: string, place: TomlPlace): string {
  const { file, path } = place;
  const before = parseConfig(file, text);
  if (valueAt(before, path) === undefined) {
    return text;
  }
  requireOpenParents(text, before, place);

  const edited = removeRuns(text, runsOf(text, statementsOf(text, path)));
  if (!readsBack(edited, before, path, undefined)) {
    throw unsafeEdit(file, path);
  }
  return edited;
}

function keyText(path: string[]): string {
  return path.map((key) => (/^[A-Za-z_]+$/.test(key) ? key : tomlString(key))).join(".");
}

function valueText(value: string | boolean): string {
  return typeof value === "string" ? tomlString(value) : String(value);
}

function insertLines(text: string, at: number, lines: string[]): string {
  const lineBreak = text.includes("\r\n") ? "\r\n" : "\n";
  const opening = at > 0 && text[at - 1] !== "\n" ? lineBreak : "";
  return splice(text, { start: at, end: at }, opening + lines.join(lineBreak) + lineBreak);
}

function addKey(text: string, { path, place }: TomlChange, value: string | boolean): string {
  const table = path.slice(0, -1);
  const siblings = statementsOf(text, table).filter((each) => each.table.length <= table.length);
  const neighbour = siblings.at(place === "first" ? 0 : -1);
  const assignment = `${keyText(path.slice(neighbour?.table.length ?? table.length))} = ${valueText(value)}`;
  if (neighbour !== undefined) {
    const before = place === "first" && neighbour.value !== undefined;
    return insertLines(text, before ? neighbour.start : neighbour.end, [assignment]);
  }
  if (table.length === 0) {
    return insertLines(text, 0, [assignment]);
  }
  const gap = text === "" ? [] : [""];
  return insertLines(text, text.length, [...gap, `[${keyText(table)}]`, assignment]);
}

function changeKey(text: string, change: TomlChange): string {
  const { path, value } = change;
  const existing = statementsOf(text, path).find((each) => each.path.length === path.length);
  if (existing?.value === undefined) {
    return value === undefined ? text : addKey(text, change, value);
  }
  // A comment on the line of a removed key stays.
  return value === undefined
    ? splice(text, existing, text.slice(existing.value.end, existing.end).trimStart())
    : splice(text, existing.value, valueText(value));
}

/**
 * Changes one value where it is written, and no other byte. Undefined where the result would not
 * read back as exactly that, as inside an inline table.
 */
export function changeToml(text: string, change: TomlChange): string | undefined {
  const edited = changeKey(text, change);
  return readsBack(edited, parseToml(text), change.path, change.value) ? edited : undefined;
}
