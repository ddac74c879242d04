import type { BoundaryDeclaration } from "./extension.ts";
import { count } from "./wording.ts";

/** A member is left out, since its plugin's selection tells of it. */
export type PartKind = Exclude<BoundaryDeclaration["kind"], "member">;

/** How many parts of each kind are not approved. */
export type PartsOff = Partial<Record<PartKind, number>>;

const WORDS: Record<PartKind, (amount: number) => string> = {
  hook: (amount) => count(amount, "hook"),
  mcp: (amount) => count(amount, "server"),
  tool: (amount) => count(amount, "tool"),
  "native-code": () => "its program",
  "agent-code": () => "code that the agent runs",
  "active-content": () => "active content",
};

type Pin = { id: string; hash: string };

export function partsOffAmong(
  parts: (Pin & Pick<BoundaryDeclaration, "kind">)[],
  approved: Pin[] = [],
): PartsOff {
  const hashes = new Map(approved.map(({ id, hash }) => [id, hash]));
  const off: PartsOff = {};
  for (const { id, kind, hash } of parts) {
    if (kind !== "member" && hashes.get(id) !== hash) {
      off[kind] = (off[kind] ?? 0) + 1;
    }
  }
  return off;
}

/** Such as "2 hooks, 1 server". Empty when all are on. */
export function partsOffText(off?: PartsOff): string {
  if (off === undefined) {
    return "";
  }
  return Object.entries(WORDS)
    .flatMap(([kind, words]) => {
      const amount = off[kind as PartKind];
      return amount === undefined ? [] : words(amount);
    })
    .join(", ");
}
