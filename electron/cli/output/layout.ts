import { type Line, type Span, styled } from "./terminal.ts";

const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60]/g;

function textOf(span: Span): string {
  return typeof span === "string" ? span : span.text;
}

/** Chinese, Japanese and Korean characters take two columns. */
function widthOf(text: string): number {
  return text.length + (text.match(WIDE)?.length ?? 0);
}

/** Aligns every column but the last. */
export function columns(rows: Span[][]): Line[] {
  const widths: number[] = [];
  const measure = (cell: Span, index: number): number => {
    const width = widthOf(textOf(cell));
    widths[index] = Math.max(widths[index] ?? 0, width);
    return width;
  };
  const own = rows.map((row) => row.map(measure));
  return rows.map((row, rowIndex) => {
    const line: Span[] = [];
    row.forEach((cell, index) => {
      line.push(cell);
      if (index < row.length - 1) {
        line.push(" ".repeat((widths[index] ?? 0) - (own[rowIndex]?.[index] ?? 0) + 2));
      }
    });
    return line;
  });
}

export function indented(lines: Line[]): Line[] {
  return lines.map((line) => ["  ", line].flat());
}

/** Nothing at all when it has no lines. */
export function section(title: string, lines: Line[]): Line[] {
  return lines.length === 0 ? [] : ["", styled("bold", title), ...indented(lines)];
}

/** Prose on one line. */
export function shortened(text: string, length: number = Number.POSITIVE_INFINITY): string {
  const line = text.trim().replace(/[ \t\n]+/g, " ");
  const characters = line.length > length ? [...line] : [];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : line;
}

/** Package text behind a gutter, so that none of its lines can pass for one of ours. */
export function quoted(text: string): Line[] {
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  const width = String(lines.length).length;
  return lines.map((line, index) => [
    styled("dim", `${String(index + 1).padStart(width)} │ `),
    { text: line, verbatim: true },
  ]);
}
