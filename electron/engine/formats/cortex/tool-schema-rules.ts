import { isObject, type JsonObject } from "../../../../shared/json-object.ts";
import type { Fault } from "../../base/config/fault.ts";
import type { JsonPath } from "../../base/config/problem.ts";

const MAX_DEPTH = 8;
const MAX_PROPERTIES = 64;
const TYPES: unknown[] = ["object", "string", "number", "integer", "boolean", "null"];
const LEAF_KEYWORDS = ["type", "description"];
const OBJECT_KEYWORDS = [...LEAF_KEYWORDS, "properties", "required", "additionalProperties"];

function unsupported(path: JsonPath, fix: string): Fault {
  return { path, message: "Unsupported or invalid tool schema", fix };
}

function objectFaults(schema: JsonObject, path: JsonPath, depth: number): Fault[] {
  const { properties, required = [], additionalProperties } = schema;
  const faults: Fault[] = [];
  if (additionalProperties !== false) {
    const fix = "Give each object additionalProperties = false.";
    faults.push(unsupported([...path, "additionalProperties"], fix));
  }
  if (!isObject(properties) || Object.keys(properties).length > MAX_PROPERTIES) {
    const fix = `Give each object a table of at most ${MAX_PROPERTIES} properties, which may be {}.`;
    return [...faults, unsupported([...path, "properties"], fix)];
  }
  const names: unknown[] = Object.keys(properties);
  const isList = Array.isArray(required) && new Set(required).size === required.length;
  if (!isList || !required.every((name) => names.includes(name))) {
    faults.push(unsupported([...path, "required"], "List only names of properties, each once."));
  }
  const below = Object.entries(properties).flatMap(([name, property]) =>
    schemaFaults(property, [...path, "properties", name], depth + 1),
  );
  return [...faults, ...below];
}

function schemaFaults(schema: unknown, path: JsonPath, depth: number): Fault[] {
  if (depth > MAX_DEPTH) {
    return [unsupported(path, `Nest properties at most ${MAX_DEPTH} levels deep.`)];
  }
  if (!isObject(schema) || !TYPES.includes(schema.type)) {
    return [
      unsupported(path, `Give it one of the types ${TYPES.join(", ")}. There are no arrays.`),
    ];
  }
  const keywords = schema.type === "object" ? OBJECT_KEYWORDS : LEAF_KEYWORDS;
  const faults = Object.keys(schema)
    .filter((keyword) => !keywords.includes(keyword))
    .map((keyword) => unsupported([...path, keyword], `Use only ${keywords.join(", ")} here.`));
  if (schema.description !== undefined && typeof schema.description !== "string") {
    faults.push(unsupported([...path, "description"], "Write it as text in double quotes."));
  }
  return schema.type === "object" ? [...faults, ...objectFaults(schema, path, depth)] : faults;
}

/** The format allows a small part of JSON Schema, in which a check never takes long. */
export function toolSchemaFaults(schema: unknown, path: JsonPath): Fault[] {
  return isObject(schema) && schema.type === "object"
    ? schemaFaults(schema, path, 0)
    : [unsupported(path, 'A tool takes an object, so write type = "object".')];
}
