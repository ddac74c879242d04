import { stringify } from "smol-toml";
import { assertShallow } from "./depth.ts";
import { invalidConfig, unsafeEdit } from "./invalid.ts";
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
  type Statement,
  startsWith,
  type Table,
} from "./toml-outline.ts";
import { isContainer, isOnlyRemoved, isOnlySet, valueAt } from "./values.ts";

interface TomlPlace {
  file: string;
  path: string[];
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

  const table = path.reduceRight((inner, key) => ({ [key]: inner }), value);
  const lines = stringify(table).trim().split("\n");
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

  const after = parseOrRefuse(edited, () => unsafeEdit(file, path));
  if (!isOnlySet(before, after, path, value)) {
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
  const after = parseOrRefuse(edited, () => unsafeEdit(file, path));
  if (!isOnlyRemoved(before, after, path)) {
    throw unsafeEdit(file, path);
  }
  return edited;
}
