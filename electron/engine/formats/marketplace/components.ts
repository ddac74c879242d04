import type { JsonObject } from "../../../../shared/json-object.ts";
import { CLAUDE, type Part } from "../vendor/dialects.ts";
import { innerPath } from "../vendor/paths.ts";
import { UNSUPPORTED, WHOLE_FIELDS } from "../vendor/unsupported.ts";

const COMPONENT_FIELDS = [
  ...Object.keys(CLAUDE.parts),
  ...WHOLE_FIELDS,
  ...UNSUPPORTED.flatMap(({ field }) => field ?? []),
];

export function declares(fields: JsonObject, field: string): boolean {
  const value = fields[field];
  return Boolean(value) && (typeof value !== "object" || Object.keys(value ?? {}).length > 0);
}

/** The fields in which an entry declares parts of its plugin, whether Plugseal runs them or not. */
export function declaredComponents(fields: JsonObject): string[] {
  return COMPONENT_FIELDS.filter((field) => declares(fields, field));
}

function isStandardPlace(field: string, value: unknown): boolean {
  const standard = CLAUDE.parts[field as Part]?.standard;
  const path = typeof value === "string" ? innerPath(value) : undefined;
  if (standard === undefined || path === undefined) {
    return false;
  }
  return `${path}/`.startsWith(`${standard}/`) || (field === "skills" && path === "");
}

/** Less those that only name what a review of the folder shows anyway, as many entries do. */
export function addedComponents(fields: JsonObject): string[] {
  return declaredComponents(fields).filter((field) =>
    [fields[field]].flat().some((value) => !isStandardPlace(field, value)),
  );
}
