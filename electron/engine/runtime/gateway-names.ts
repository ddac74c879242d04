import { canonicalHash } from "../base/snapshot/hash.ts";

const MAX_LENGTH = 64;
/** An agent puts `mcp__plugseal__` before a tool's name, and a model's API takes 64 characters. */
export const MAX_TOOL_LENGTH = 49;
const MARK_LENGTH = 8;

function plainName(parts: string[]): string {
  return parts.map((part) => part.replace(/[^A-Za-z0-9_-]+/g, "_")).join("__");
}

function markedName(parts: string[], identity: string, limit: number): string {
  const mark = canonicalHash(identity).slice(0, MARK_LENGTH);
  return `${plainName(parts).slice(0, limit - MARK_LENGTH - 1)}-${mark}`;
}

export interface Nameable {
  /** The extension's id, then the server's name if there is one, then the item's. */
  parts: string[];
  /** Tells apart two items with the same parts, such as a command and an agent. */
  kind: string;
}

/**
 * Names items `<extension>__<item>`, in ASCII and at most `limit` characters. Where that loses something
 * or two would collide, each gets a hash of who it is, so that none can take another's name.
 */
export function gatewayNames<Item extends Nameable>(
  items: Item[],
  limit: number = MAX_LENGTH,
): Map<string, Item> {
  const uses = new Map<string, number>();
  for (const { parts } of items) {
    const name = plainName(parts).toLowerCase();
    uses.set(name, (uses.get(name) ?? 0) + 1);
  }
  const named = new Map<string, Item>();
  const contested = new Set<string>();
  for (const item of items) {
    const plain = plainName(item.parts);
    const isAscii = item.parts.every((part) => /^[ -~]*$/.test(part));
    const fits = isAscii && plain.length <= limit && uses.get(plain.toLowerCase()) === 1;
    const name = fits
      ? plain
      : markedName(item.parts, JSON.stringify([item.kind, item.parts]), limit);
    if (named.has(name)) {
      contested.add(name);
    }
    named.set(name, item);
  }
  // Only an item that imitates another's hash gets here, and then neither is offered.
  for (const name of contested) {
    named.delete(name);
  }
  return named;
}
