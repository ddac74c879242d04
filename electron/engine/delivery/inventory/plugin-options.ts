import type { JsonObject } from "../../../../shared/json-object.ts";
import { credentialName } from "../../formats/options.ts";
import type { Package } from "../../formats/package.ts";
import { settingFault } from "../../formats/setting-fault.ts";
import { addressesOf } from "../../trust/credentials.ts";
import { optionsOf } from "../../trust/settings.ts";
import type { Original } from "./original.ts";

type SortedOptions = Pick<Original, "settings" | "values" | "owners" | "dropped">;

/** Parts the values that an agent kept into settings and secrets, as the manifest declares them. */
export function sortOptions(content: Package, given: JsonObject): SortedOptions {
  const settings: [string, unknown][] = [];
  const values = new Map<string, string>();
  const owners = new Map<string, string>();
  const dropped: string[] = [];
  for (const [key, value] of Object.entries(given)) {
    const option = optionsOf(content).find((each) => each.key === key);
    if (option?.sensitive && String(value ?? "").trim() !== "") {
      values.set(credentialName(key), String(value));
      owners.set(credentialName(key), addressesOf(content, key)[0]);
    } else if (option && !option.sensitive && settingFault(option, value) === undefined) {
      settings.push([key, value]);
    } else if (value !== "") {
      dropped.push(key);
    }
  }
  return { settings: Object.fromEntries(settings), values, owners, dropped };
}
