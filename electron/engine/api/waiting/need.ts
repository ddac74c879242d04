import type { Wait } from "../../../../shared/waiting.ts";
import type { Installed } from "../../../../shared/workspace.ts";

/** What waits, before it is said of which extension. */
export type Need = Omit<Wait, "extension" | "name">;

export function waitOf({ kind, id, name }: Installed, need: Need): Wait {
  return { extension: { kind, id }, name, ...need };
}
