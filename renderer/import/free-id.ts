import type { ExtensionRef } from "../../shared/extension.ts";

export function isIdTaken(installed: ExtensionRef[], { kind, id }: ExtensionRef): boolean {
  const wanted = id.toLowerCase();
  return installed.some((other) => other.kind === kind && other.id.toLowerCase() === wanted);
}

/** Only a suggestion: main decides whether an id is allowed. */
export function freeId(installed: ExtensionRef[], { kind, id }: ExtensionRef): string {
  let number = 2;
  while (isIdTaken(installed, { kind, id: `${id}-${number}` })) {
    number += 1;
  }
  return `${id}-${number}`;
}
