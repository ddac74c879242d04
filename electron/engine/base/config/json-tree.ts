import { getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import { assertShallow, invalidConfig, nestedTooDeeply } from "./invalid.ts";
import { lineAt } from "./lines.ts";
import { strayText } from "./stray-text.ts";

const DIALECT = { allowTrailingComma: true, allowEmptyContent: true };

const NOT_JSON = {
  message: "This is not valid JSON.",
  fix: "Correct the syntax at or just before that line, and try again.",
};

function membersOf(node: Node | undefined): (Node | undefined)[] {
  const children = node?.children ?? [];
  return node?.type === "object" ? children.map((property) => property.children?.[1]) : children;
}

/** Undefined for a text that holds only comments and white space. */
export function parseJsonc(file: string, text: string): Node | undefined {
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text, errors, DIALECT);
  } catch (error) {
    if (error instanceof RangeError) {
      throw nestedTooDeeply(file);
    }
    throw error;
  }
  const [error] = errors;
  if (error !== undefined) {
    const { message, fix } = strayText(text.slice(error.offset)) ?? NOT_JSON;
    throw invalidConfig(file, message, fix, lineAt(text, error.offset));
  }
  assertShallow(file, root, membersOf);
  return root;
}

export function jsonValue(node: Node | undefined): unknown {
  return node === undefined ? undefined : getNodeValue(node);
}

export function endOf(node: Node): number {
  return node.offset + node.length;
}

/**
 * The values from the root down `path`, as far as they exist. Those before the last step must be
 * objects, and the one at it of the type `last`, if that is given.
 */
export function descend(file: string, text: string, path: string[], last?: "array"): Node[] {
  const nodes: Node[] = [];
  let node = parseJsonc(file, text);
  while (node !== undefined) {
    const depth = nodes.length;
    const expected = depth < path.length ? "object" : last;
    if (expected !== undefined && node.type !== expected) {
      const name = path.slice(0, depth).join(".") || "The top level";
      const fix = `Write it as ${expected === "array" ? "[ … ]" : "{ … }"}, or remove it.`;
      throw invalidConfig(file, `${name} is not an ${expected}.`, fix, lineAt(text, node.offset));
    }
    nodes.push(node);
    node = depth < path.length ? childOf(file, text, node, path[depth]) : undefined;
  }
  return nodes;
}

function childOf(file: string, text: string, object: Node, key?: string): Node | undefined {
  const [first, second] =
    object.children?.filter((each) => each.children?.[0]?.value === key) ?? [];
  if (second !== undefined) {
    const message = `The key ${JSON.stringify(key)} appears twice.`;
    throw invalidConfig(file, message, "Keep one of the two.", lineAt(text, second.offset));
  }
  return first?.children?.[1];
}
