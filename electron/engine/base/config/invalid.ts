import { type Refusal, refuseProblems } from "../../../../shared/failure.ts";
import type { Hint } from "../../../../shared/hint.ts";

/** Far below the depth at which copying or comparing a value would overflow the stack. */
const MAX_DEPTH = 256;

/** Never quotes the file, which may hold secrets. */
export function invalidConfig(file: string, message: string, fix: Hint, line?: number): Refusal {
  const place = line === undefined ? { file } : { file, line };
  return refuseProblems("invalid-config", [{ ...place, message, fix }]);
}

export function unsafeEdit(file: string, path: readonly (string | number)[]): Refusal {
  const message = `${path.join(".")} cannot be edited without changing something else.`;
  return invalidConfig(file, message, "Nothing was written. Make this change by hand.");
}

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
