import { isObject, type JsonObject } from "../../../../shared/json-object.ts";
import type { SettingField } from "../../../../shared/program.ts";
import type { Fault } from "../../base/config/fault.ts";
import { settingFault } from "../setting-fault.ts";
import type { ManifestSetting } from "./manifest-schema.ts";

export function settingOf(key: string, setting: ManifestSetting): SettingField {
  const { description, type, required = false, validation = {} } = setting;
  const { min, max, pattern, enum_values: choices } = validation;
  return { key, description, type, default: setting.default, required, min, max, pattern, choices };
}

function isPattern(source: string): boolean {
  try {
    RegExp(source, "u");
    return true;
  } catch {
    return false;
  }
}

function faultOf(field: SettingField): Fault | undefined {
  const { key, min = -Infinity, max = Infinity, pattern = "" } = field;
  const path = ["config", key];
  if (key.trim() === "" || key === "__proto__") {
    return { path, message: "This cannot be the name of a setting.", fix: "Choose another." };
  }
  if (min > max) {
    const message = "No value fits, because min is above max.";
    return { path: [...path, "validation", "min"], message, fix: "Swap the two." };
  }
  if (!isPattern(pattern)) {
    return {
      path: [...path, "validation", "pattern"],
      message: "This is not a regular expression.",
      fix: "Write it in the syntax that JavaScript and Rust share.",
    };
  }
  // Reading runs no stranger's pattern: thousands of slow ones would fit in one manifest.
  const withoutPattern = { ...field, required: false, pattern: undefined };
  const message = settingFault(withoutPattern, field.default);
  const fix = "Change the default, or the type and validation that it has to meet.";
  return message === undefined ? undefined : { path: [...path, "default"], message, fix };
}

/** `known` is what is already wrong with the manifest. A misshapen setting is passed over. */
export function settingFaults({ config }: JsonObject, known: Fault[]): Fault[] {
  const misshapen = new Set(known.map(({ path }) => (path[0] === "config" ? path[1] : undefined)));
  return Object.entries(isObject(config) ? config : {})
    .filter(([key]) => !misshapen.has(key))
    .flatMap(([key, setting]) => faultOf(settingOf(key, setting as ManifestSetting)) ?? []);
}
