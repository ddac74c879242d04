import type { PluginOption } from "../../../../shared/extension.ts";
import type { JsonObject } from "../../../../shared/json-object.ts";
import type { Approved, Sealed } from "../../trust/approved.ts";
import { plainValue } from "../../trust/options.ts";
import { optionsOf } from "../../trust/settings.ts";

/** None is required, or the agent would ask for a value that Plugseal keeps. */
function fieldOf(sealed: Sealed, option: PluginOption): JsonObject {
  const { declaredType: type, title, description, sensitive } = option;
  const value = plainValue(sealed, option);
  return {
    type,
    title,
    description,
    ...(option.type === "array" && { multiple: true }),
    ...(sensitive && { sensitive }),
    ...(value !== undefined && { default: value }),
  };
}

/**
 * What the copy's manifest says of options. Claude Code takes no values from a project's settings,
 * so each plain value is given as its field's default.
 */
export function optionFields(sealed: Approved<Sealed>): { userConfig?: JsonObject } {
  const fields = optionsOf(sealed.content).map((option) => [option.key, fieldOf(sealed, option)]);
  return fields.length > 0 ? { userConfig: Object.fromEntries(fields) } : {};
}
