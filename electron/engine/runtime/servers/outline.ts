import type { ToolDefinition } from "../../../../shared/runtime.ts";

type Fields = Record<string, unknown>;

const TYPES = new Set(["array", "boolean", "integer", "null", "number", "object", "string"]);
const DIALECT = /^https?:\/\/json-schema\.org\/(draft-0\d|draft\/20\d\d-\d\d)\/schema#?$/;
const PLAIN_NAME = /^[\w$.-]+$/;

const HINTS = new Map([
  ["readOnlyHint", "only reads"],
  ["destructiveHint", "can destroy data"],
  ["idempotentHint", "is safe to repeat"],
  ["openWorldHint", "reaches outside services"],
]);

function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function indented(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

/** Blank lines and long gaps go, so that nothing can be pushed out of sight. */
function prose(text: string): string[] {
  return text
    .split(/\r?\n/)
    .map((line) => line.replace(/[ \t]+/g, " ").trim())
    .filter((line) => line !== "");
}

function asJson(fields: Fields): string[] {
  return Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .flatMap(([key, value]) => prose(`${JSON.stringify(key)}: ${JSON.stringify(value)}`));
}

/** True of a keyword whose value has no room for words of the server's own. */
function isWordless(key: string, value: unknown, properties: Fields): boolean {
  switch (key) {
    case "type":
      return [value].flat().every((type) => TYPES.has(type as string));
    case "required":
      return (
        Array.isArray(value) &&
        value.every((name) => typeof name === "string" && Object.hasOwn(properties, name))
      );
    case "additionalProperties":
      return typeof value === "boolean";
    case "$schema":
      return typeof value === "string" && DIALECT.test(value);
    default:
      return false;
  }
}

/** Fields that are only a name share one line. */
function fieldLines(properties: Fields): string[] {
  const fields = Object.entries(properties).map(([key, schema]) => ({
    name: PLAIN_NAME.test(key) ? key : prose(JSON.stringify(key)).join(" "),
    lines: schemaLines(schema),
  }));
  const bare = fields.filter(({ lines }) => lines.length === 0).map(({ name }) => name);
  return [
    ...fields.flatMap(({ name, lines }) => (lines.length > 0 ? labelled(name, lines) : [])),
    ...(bare.length > 0 ? [bare.join(", ")] : []),
  ];
}

function labelled(label: string, lines: string[]): string[] {
  if (lines.length === 0) {
    return [];
  }
  return lines.length === 1 ? [`${label}: ${lines[0]}`] : [`${label}:`, ...indented(lines)];
}

function schemaLines(schema: unknown): string[] {
  if (!isFields(schema)) {
    return prose(JSON.stringify(schema));
  }
  const properties = isFields(schema.properties) ? schema.properties : {};
  const words = typeof schema.description === "string" ? prose(schema.description) : [];
  const rest = Object.entries(schema).flatMap(([key, value]) => {
    if (key === "properties" && isFields(value)) {
      return fieldLines(value);
    }
    if (key === "items" && isFields(value)) {
      return schemaLines(value);
    }
    const isShown = key === "description" && typeof value === "string";
    return isShown || isWordless(key, value, properties) ? [] : asJson({ [key]: value });
  });
  return [...words, ...rest];
}

function annotationLines(annotations: Fields): string[] {
  const entries = Object.entries(annotations);
  const isHint = ([key, value]: [string, unknown]): boolean =>
    HINTS.has(key) && typeof value === "boolean";
  const claims = entries.filter((each) => isHint(each) && each[1]).map(([key]) => HINTS.get(key));
  return [
    ...(claims.length > 0 ? [`Says that it ${claims.join(", ")}`] : []),
    ...asJson(Object.fromEntries(entries.filter((each) => !isHint(each)))),
  ];
}

/**
 * Every word that a server wrote in a tool's definition, but for its name, without the JSON Schema
 * around them. As JSON, nine small tools fill 800 lines, which nobody reads.
 */
export function toolOutline(tool: ToolDefinition): string {
  const { name: _, title, description, inputSchema, outputSchema, annotations, ...rest } = tool;
  const lines = [
    ...labelled("Title", prose(title ?? "")),
    ...prose(description ?? ""),
    ...labelled("Takes", schemaLines(inputSchema)),
    ...labelled("Returns", schemaLines(outputSchema ?? {})),
    ...annotationLines(annotations ?? {}),
    ...asJson(rest),
  ];
  return `${lines.length > 0 ? lines.join("\n") : "It has no description, and takes nothing."}\n`;
}
