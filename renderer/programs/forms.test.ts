import { expect, test } from "vitest";
import { wordsOf } from "./runnable.ts";
import { inputOf, toolFields } from "./tool-fields.ts";

test("an empty argument keeps its place only before a filled one", () => {
  const command: any = { args: [{ default: "one" }, {}, {}, { default: "four" }] };
  expect(wordsOf(command, {})).toEqual([]);
  expect(wordsOf(command, { 2: "two words", 3: "" })).toEqual(["one", "", "two words"]);
});

test("a tool's fields become input of the types that its schema names", () => {
  const types = ["string", "integer", "boolean", "object", "number", "string"];
  const properties = Object.fromEntries(types.map((type, index) => [`p${index}`, { type }]));
  const fields = toolFields({ properties, required: ["p1"] });
  expect(fields.filter(({ required }) => required).map(({ name }) => name)).toEqual(["p1"]);

  const answers = { 0: "12", 1: "12", 2: "false", 3: '{"a":1}', 4: "many", 5: "" };
  const input = { p0: "12", p1: 12, p2: false, p3: { a: 1 }, p4: "many" };
  expect(JSON.parse(inputOf(fields, answers))).toEqual(input);
  expect(toolFields({ properties: { odd: null } })).toMatchObject([{ name: "odd", type: "JSON" }]);
});
