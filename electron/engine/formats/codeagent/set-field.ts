import { applyEdits, findNodeAtLocation, parseTree } from "jsonc-parser";

/**
 * Sets a top-level field of a JSON object in its author's indentation and line endings, and touches
 * no other byte. The library's own `modify` would reformat the neighbouring field.
 */
export function setField(text: string, key: string, value: unknown): string {
  const root = parseTree(text);
  if (root?.type !== "object") {
    throw new Error("Only an object has fields.");
  }
  const first = root.children?.at(0);
  const last = root.children?.at(-1);
  const lead = text.slice(root.offset + 1, first?.offset ?? 0);
  const [newLine = "", indent = ""] = /\r?\n([ \t]*)$/.exec(lead) ?? [];
  const json = JSON.stringify(value, null, indent).replaceAll("\n", newLine);

  const existing = findNodeAtLocation(root, [key]);
  if (existing !== undefined) {
    return applyEdits(text, [{ offset: existing.offset, length: existing.length, content: json }]);
  }
  const field = `${newLine}${JSON.stringify(key)}: ${json}`;
  const edit =
    last === undefined
      ? { offset: root.offset + 1, length: 0, content: field }
      : { offset: last.offset + last.length, length: 0, content: `,${field}` };
  return applyEdits(text, [edit]);
}
