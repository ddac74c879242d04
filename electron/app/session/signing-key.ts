import { createKey, missingKeyPath } from "../../engine/api/authoring/sign.ts";
import { requireYes } from "./ask-approval.ts";
import type { Host } from "./host.ts";

/** Offers to make the default key, if there is none. A no is a refusal, as with `requireYes`. */
export async function ensureKey(host: Host): Promise<void> {
  const path = missingKeyPath();
  if (path !== undefined) {
    await requireYes(host, { action: "make-key", path });
    createKey(path);
  }
}
