import type { AccessSettings } from "../../../../shared/access.ts";
import type { Cause } from "./cause.ts";

/** Where a setting is behind the cause, no option of `approve` would help. */
export function settingHint({ text, words }: Cause, settings?: AccessSettings): string | undefined {
  const setting =
    (words.includes("--allow-write") && settings?.readOnly) ||
    (words.includes("--network") && settings?.offline);
  return setting ? `It is confined, and ${text}, because of ${setting}. Change that.` : undefined;
}
