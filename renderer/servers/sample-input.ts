const BLANKS: Record<string, unknown> = {
  string: "",
  number: 0,
  integer: 0,
  boolean: false,
  array: [],
};
const MAX_DEPTH = 4;

/** A server writes its own schemas, so any part of one can be anything. */
export function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? { ...value } : {};
}

function sample(schema: unknown, depth: number): unknown {
  const fields = fieldsOf(schema);
  const given = fields.default ?? fields.const ?? [fields.enum].flat()[0];
  const [type] = [fields.type].flat();
  if (given !== undefined) {
    return given;
  }
  if (type === "object") {
    return depth < MAX_DEPTH ? sampleObject(fields, depth + 1) : {};
  }
  return typeof type === "string" && Object.hasOwn(BLANKS, type) ? BLANKS[type] : null;
}

function sampleObject(schema: Record<string, unknown>, depth: number): object {
  const required = new Set([schema.required].flat());
  const wanted = Object.entries(fieldsOf(schema.properties)).filter(
    ([name, property]) => required.has(name) || fieldsOf(property).default !== undefined,
  );
  return Object.fromEntries(wanted.map(([name, property]) => [name, sample(property, depth)]));
}

/** JSON to start from: the properties that are required, or that have a default. */
export function sampleInput(schema: Record<string, unknown>): string {
  return JSON.stringify(sampleObject(schema, 1), null, 2);
}
