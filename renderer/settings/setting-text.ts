import type { SettingField, SettingType } from "../../shared/program.ts";

const TYPES: Record<SettingType, { words: string; unit: string }> = {
  string: { words: "Text", unit: " characters" },
  number: { words: "A number", unit: "" },
  boolean: { words: "True or false", unit: "" },
  array: { words: "A JSON array", unit: " items" },
  object: { words: "A JSON object", unit: "" },
};

/** A value as a person types it. */
export function typed(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

export function choicesOf({ type, choices }: SettingField): string[] | undefined {
  return choices?.map(typed) ?? (type === "boolean" ? ["true", "false"] : undefined);
}

export function settingRules(field: SettingField): string {
  const { min, max, pattern, choices } = field;
  const { words, unit } = TYPES[field.type];
  const rules = [
    words,
    min !== undefined && `at least ${min}${unit}`,
    max !== undefined && `at most ${max}${unit}`,
    pattern !== undefined && `matching ${pattern}`,
    choices !== undefined && `one of ${choices.map(typed).join(", ")}`,
    field.default !== undefined && `by default ${JSON.stringify(field.default)}`,
  ];
  return rules.filter(Boolean).join(" · ");
}
