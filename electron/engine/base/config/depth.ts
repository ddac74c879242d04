import type { Refusal } from "../../../../shared/failure.ts";
import { invalidConfig } from "./invalid.ts";

/** Far below the depth at which copying or comparing a value would overflow the stack. */
const MAX_DEPTH = 256;

export function nestedTooDeeply(file: string): Refusal {
  const message = `Values are nested more than ${MAX_DEPTH} levels deep.`;
  return invalidConfig(file, message, "Flatten them.");
}

export function assertShallow<Item>(
  file: string,
  root: Item,
  membersOf: (item: Item) => Item[],
): void {
  let level = membersOf(root);
  for (let depth = 1; level.length > 0; depth++) {
    if (depth > MAX_DEPTH) {
      throw nestedTooDeeply(file);
    }
    level = level.flatMap(membersOf);
  }
}
