import { createScanner, type Node } from "jsonc-parser";
import { endOf } from "./json-tree.ts";
import { lineBreakOf, type Span, splice } from "./lines.ts";

/** A comma or a comment. */
interface Mark extends Span {
  text: string;
}

/** What stands between two members, or between a member and a bracket. */
function marksIn(text: string, { start, end }: Span): Mark[] {
  const scanner = createScanner(text.slice(start, end));
  const marks: Mark[] = [];
  while (start + scanner.getPosition() < end) {
    scanner.scan();
    const mark = { start: start + scanner.getTokenOffset(), end: start + scanner.getPosition() };
    marks.push({ ...mark, text: text.slice(mark.start, mark.end) });
  }
  return marks.filter((mark) => mark.text.trim() !== "");
}

/** The gap before the member at `index`, or before the closing bracket. */
function gapBefore(container: Node, index: number): Span {
  const previous = container.children?.[index - 1];
  return {
    start: previous === undefined ? container.offset + 1 : endOf(previous),
    end: container.children?.[index]?.offset ?? endOf(container) - 1,
  };
}

/** The white space at the end of a gap. */
function spaceIn(text: string, gap: Span): Span {
  return { start: marksIn(text, gap).at(-1)?.end ?? gap.start, end: gap.end };
}

function commaIn(text: string, gap: Span): Mark | undefined {
  return marksIn(text, gap).find((mark) => mark.text === ",");
}

function endsInLineComment(text: string, gap: Span): boolean {
  return marksIn(text, gap).at(-1)?.text.startsWith("//") ?? false;
}

function indentAt(text: string, offset: number): string {
  const line = text.slice(text.lastIndexOf("\n", offset) + 1, offset);
  return /^[ \t]*/.exec(line)?.[0] ?? "";
}

function indentStep(text: string): string {
  return /\n([ \t]+)"/.exec(text)?.[1] ?? "  ";
}

function spansLines(text: string, node: Node): boolean {
  return /[\r\n]/.test(text.slice(node.offset, endOf(node)));
}

/** An empty container is laid out like the one around it. */
function isOnOneLine(text: string, container: Node): boolean {
  if (spansLines(text, container)) {
    return false;
  }
  if (container.type !== "property" && container.children?.length !== 0) {
    return true;
  }
  return container.parent !== undefined && isOnOneLine(text, container.parent);
}

function layOut(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentStep(text)).replaceAll("\n", lineBreakOf(text) + indent);
}

function memberText(
  text: string,
  container: Node,
  key: string | undefined,
  value: unknown,
): string {
  const name = key === undefined ? "" : `${JSON.stringify(key)}:`;
  if (isOnOneLine(text, container)) {
    return name + JSON.stringify(value);
  }
  const outer = indentAt(text, container.offset);
  const last = container.children?.at(-1);
  const inner = last === undefined ? outer : indentAt(text, last.offset);
  const indent = inner === outer ? outer + indentStep(text) : inner;
  return lineBreakOf(text) + indent + (name && `${name} `) + layOut(text, value, indent);
}

/** The white space before the closing bracket of an empty container. */
export function paddingOf(text: string, container: Node): string {
  const { start, end } = spaceIn(text, gapBefore(container, 0));
  return text.slice(start, end);
}

export function restorePadding(text: string, container: Node, padding: string): string {
  const gap = gapBefore(container, 0);
  const hidesBracket = endsInLineComment(text, gap) && !/[\r\n]/.test(padding);
  return hidesBracket ? text : splice(text, spaceIn(text, gap), padding);
}

export function hasComments(text: string, emptyContainer: Node): boolean {
  return marksIn(text, gapBefore(emptyContainer, 0)).length > 0;
}

/** Adds a last key or, with no key, a last item. It gets a trailing comma if the file has one. */
export function addMember(text: string, container: Node, value: unknown, key?: string): string {
  const count = container.children?.length ?? 0;
  const gap = gapBefore(container, count);
  const space = spaceIn(text, gap);
  const member = memberText(text, container, key, value);
  if (count === 0) {
    const closing = lineBreakOf(text) + indentAt(text, container.offset);
    return splice(text, space, isOnOneLine(text, container) ? member : member + closing);
  }
  const head = { start: gap.start, end: space.start };
  const comments = text.slice(head.start, head.end);
  const hasTrailingComma = commaIn(text, gap) !== undefined;
  return splice(text, head, hasTrailingComma ? `${comments}${member},` : `,${comments}${member}`);
}

export function replaceValue(text: string, node: Node, value: unknown): string {
  const member = node.parent?.type === "property" ? node.parent : node;
  const written = isOnOneLine(text, member.parent ?? member)
    ? JSON.stringify(value)
    : layOut(text, value, indentAt(text, member.offset));
  return splice(text, { start: node.offset, end: endOf(node) }, written);
}

/** Undoes `addMember`. Comments around the member stay. */
export function removeMember(text: string, container: Node, index: number): string {
  const before = gapBefore(container, index);
  const after = gapBefore(container, index + 1);
  const ownComma = commaIn(text, after);
  const edited = ownComma === undefined ? text : splice(text, ownComma);

  const space = spaceIn(text, before);
  const [, blanks = "", next = ""] = /^([ \t]*)(.?)/.exec(edited.slice(after.start)) ?? [];
  const startsLine = /[\r\n]/.test(text.slice(space.start, space.end));
  const mayMoveUp = next === "" || (/[}\]]/.test(next) && !endsInLineComment(text, before));
  // What shares the member's line takes its place, or it could end up inside a comment.
  const span =
    startsLine && !mayMoveUp
      ? { start: before.end, end: after.start + blanks.length }
      : { start: space.start, end: after.start };
  const removed = splice(edited, span);

  const earlierComma = ownComma === undefined ? commaIn(text, before) : undefined;
  return earlierComma === undefined ? removed : splice(removed, earlierComma);
}
