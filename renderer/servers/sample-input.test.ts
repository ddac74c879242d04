import fc from "fast-check";
import { expect, test } from "vitest";
import { sampleInput } from "./sample-input.ts";

test("fills in what is required or has a default, and leaves the rest out", () => {
  const schema = {
    type: "object",
    required: ["path", "mode", "range"],
    properties: {
      path: { type: ["string", "null"] },
      mode: { enum: ["fast", "full"] },
      range: { type: "object", required: ["from"], properties: { from: { type: "integer" } } },
      follow: { type: "boolean", default: false },
      note: { type: "string" },
    },
  };
  expect(JSON.parse(sampleInput(schema))).toEqual({
    path: "",
    mode: "fast",
    range: { from: 0 },
    follow: false,
  });
});

test("gives a JSON object for any schema", () => {
  const schemas = fc.dictionary(fc.constantFrom("type", "required", "properties"), fc.jsonValue());
  fc.assert(
    fc.property(schemas, (schema) => sampleInput(schema).startsWith("{")),
    { seed: 1 },
  );
});
