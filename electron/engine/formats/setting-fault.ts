import { isDeepStrictEqual } from "node:util";
import { runInNewContext } from "node:vm";
import { isObject } from "../../../shared/json-object.ts";
import type { SettingField, SettingType } from "../../../shared/program.ts";

const MATCH_MS = 200;

const TYPE_WORDS: Record<SettingType, string> = {
  string: "text",
  number: "a number",
  boolean: "true or false",
  array: "a JSON array",
  object: "a JSON object",
};

function hasType(value: unknown, type: SettingType): boolean {
  switch (type) {
    case "number":
      return Number.isFinite(value);
    case "array":
      return Array.isArray(value);
    case "object":
      return isObject(value);
    default:
      return typeof value === type;
  }
}

/** What `min` and `max` bound, and its unit. */
function extentOf(value: unknown): { amount: number; unit: string } | undefined {
  if (typeof value === "string") {
    return { amount: [...value].length, unit: " characters long" };
  }
  if (Array.isArray(value)) {
    return { amount: value.length, unit: " items long" };
  }
  return typeof value === "number" ? { amount: value, unit: "" } : undefined;
}

function boundsFault({ min, max }: SettingField, value: unknown): string | undefined {
  const extent = extentOf(value);
  if (extent === undefined) {
    return undefined;
  }
  if (min !== undefined && extent.amount < min) {
    return `It must be at least ${min}${extent.unit}.`;
  }
  if (max !== undefined && extent.amount > max) {
    return `It must be at most ${max}${extent.unit}.`;
  }
  return undefined;
}

function patternFault({ pattern }: SettingField, value: unknown): string | undefined {
  if (pattern === undefined || typeof value !== "string") {
    return undefined;
  }
  try {
    // The pattern is a stranger's, and may never finish.
    const scope = { expression: new RegExp(pattern, "u"), value };
    const matches = runInNewContext("expression.test(value)", scope, { timeout: MATCH_MS });
    return matches ? undefined : `It must match ${pattern}`;
  } catch {
    return `The plugin's pattern for it is no regular expression, or takes too long: ${pattern}`;
  }
}

function choiceFault({ choices }: SettingField, value: unknown): string | undefined {
  if (choices === undefined || choices.some((choice) => isDeepStrictEqual(choice, value))) {
    return undefined;
  }
  return `It must be one of ${choices.map((choice) => JSON.stringify(choice)).join(", ")}.`;
}

/** Why a setting cannot have this value, as a sentence. */
export function settingFault(field: SettingField, value: unknown): string | undefined {
  if (value === undefined) {
    return field.required ? "It is required, and has no default." : undefined;
  }
  if (!hasType(value, field.type)) {
    return `It must be ${TYPE_WORDS[field.type]}.`;
  }
  return choiceFault(field, value) ?? boundsFault(field, value) ?? patternFault(field, value);
}
