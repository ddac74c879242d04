import type { ExtensionRef } from "../../shared/extension.ts";
import { refKey } from "../../shared/workspace.ts";

export function isIdTaken(installed: ExtensionRef[], { kind, id }: ExtensionRef): boolean {
  const wanted = id.toLowerCase();
  return installed.some((other) => other.kind === kind && other.id.toLowerCase() === wanted);
}

/** Suggests an id for each, and none twice. Main decides whether an id is allowed. */
export function freeIds<Ref extends ExtensionRef>(
  taken: ExtensionRef[],
  clashing: Ref[],
): Map<Ref, string> {
  const keyOf = (ref: ExtensionRef): string => refKey(ref).toLowerCase();
  const used = new Set(taken.map(keyOf));
  return new Map(
    clashing.map((ref) => {
      const numbered = (number: number): ExtensionRef => ({
        kind: ref.kind,
        id: `${ref.id}-${number}`,
      });
      let number = 2;
      while (used.has(keyOf(numbered(number)))) {
        number += 1;
      }
      used.add(keyOf(numbered(number)));
      return [ref, numbered(number).id];
    }),
  );
}
