import type { Node } from "jsonc-parser";
import { unsafeEdit } from "./invalid.ts";
import {
  addMember,
  hasComments,
  paddingOf,
  removeMember,
  replaceValue,
  restorePadding,
} from "./json-members.ts";
import { descend, endOf, jsonValue, parseJsonc } from "./json-tree.ts";
import { appendSection, splice, withGap } from "./lines.ts";
import { isOnlyRemoved, isOnlySet, nest, sameValue, type ValuePath } from "./values.ts";

interface JsonEntry {
  file: string;
  type: "json-key" | "json-item";
  path: string[];
  value?: unknown;
}

/** A container that we created or, with `padding`, one that was empty but for that white space. */
export interface Opened {
  path: string[];
  padding?: string;
}

interface Found {
  /** From the root down to the entry's own, as far as they exist. */
  containers: Node[];
  value?: Node;
  /** The place among the container's members. */
  index: number;
}

function containerPath({ type, path }: JsonEntry): string[] {
  return type === "json-key" ? path.slice(0, -1) : path;
}

function keyIndex(value: Node | undefined): number {
  const property = value?.parent;
  return property?.parent?.children?.indexOf(property) ?? -1;
}

/** An item has no name, so it is known by its value alone. */
function find(text: string, entry: JsonEntry): Found {
  const { file, type, path } = entry;
  if (type === "json-key") {
    const nodes = descend(file, text, path);
    const containers = nodes.slice(0, path.length);
    const value = nodes[path.length];
    return { containers, value, index: keyIndex(value) };
  }
  const containers = descend(file, text, path, "array");
  const items = containers[path.length]?.children ?? [];
  const index = items.map((item) => sameValue(jsonValue(item), entry.value)).lastIndexOf(true);
  return { containers, value: items[index], index };
}

function valuePath({ type, path }: JsonEntry, index: number): ValuePath {
  return type === "json-key" ? path : [...path, index];
}

export function readJson(text: string, entry: JsonEntry): unknown {
  return jsonValue(find(text, entry).value);
}

function add(
  text: string,
  entry: JsonEntry,
  containers: Node[],
): { text: string; opened: Opened[] } {
  const path = containerPath(entry);
  const depth = containers.length;
  const opened: Opened[] = [];
  for (let length = depth; length <= path.length; length++) {
    opened.push({ path: path.slice(0, length) });
  }

  const leaf = entry.type === "json-item" && opened.length > 0 ? [entry.value] : entry.value;
  const value = nest(entry.path.slice(depth), leaf);
  const container = containers.at(-1);
  if (container === undefined) {
    return { text: appendSection(text, JSON.stringify(value, null, 2).split("\n")), opened };
  }
  if (container.children?.length === 0) {
    opened.push({ path: path.slice(0, depth - 1), padding: paddingOf(text, container) });
  }
  return { text: addMember(text, container, value, entry.path[depth - 1]), opened };
}

/** Writes `entry` in the place of `earlier`, or else last in its container. */
export function putJson(
  text: string,
  entry: JsonEntry,
  earlier: JsonEntry,
): { text: string; opened: Opened[] } {
  const { containers, value, index } = find(text, earlier);
  const result =
    value === undefined
      ? add(text, entry, containers)
      : { text: replaceValue(text, value, entry.value), opened: [] };

  const count = containers[entry.path.length]?.children?.length ?? 0;
  const path = valuePath(entry, value === undefined ? count : index);
  const after = jsonValue(parseJsonc(entry.file, result.text));
  if (!isOnlySet(jsonValue(containers[0]), after, path, entry.value)) {
    throw unsafeEdit(entry.file, entry.path);
  }
  return result;
}

export function removeJson(text: string, entry: JsonEntry): string {
  const { containers, value, index } = find(text, entry);
  const container = containers.at(-1);
  if (value === undefined || container === undefined) {
    return text;
  }
  const removed = removeMember(text, container, index);
  const after = jsonValue(parseJsonc(entry.file, removed));
  if (!isOnlyRemoved(jsonValue(containers[0]), after, valuePath(entry, index))) {
    throw unsafeEdit(entry.file, entry.path);
  }
  return removed;
}

function removeRoot(text: string, root: Node): string {
  const span = { start: root.offset, end: endOf(root) };
  const hasOwnLines = root.offset === 0 || text[root.offset - 1] === "\n";
  const endsLine = /^(\r?\n|$)/.test(text.slice(span.end));
  return splice(text, hasOwnLines && endsLine ? withGap(text, span) : span);
}

/** Takes away, from the inside out, the containers that we created and that are empty again. */
export function closeContainers(text: string, entry: JsonEntry, opened: Opened[]): string {
  const { containers } = find(text, entry);
  const innermost = containers.at(-1);
  const path = entry.path.slice(0, containers.length - 1);
  const record = opened.find((each) => sameValue(each.path, path));
  if (innermost?.children?.length !== 0 || record === undefined) {
    return text;
  }
  if (record.padding !== undefined) {
    return restorePadding(text, innermost, record.padding);
  }
  if (hasComments(text, innermost)) {
    return text;
  }
  if (path.length === 0) {
    return removeRoot(text, innermost);
  }
  const removed = removeJson(text, { file: entry.file, type: "json-key", path });
  return closeContainers(removed, entry, opened);
}
