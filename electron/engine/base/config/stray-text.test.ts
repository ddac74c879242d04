import { expect, test } from "vitest";
import { parseJson } from "../../formats/json.ts";
import { parseDocument } from "../../formats/toml-document.ts";
import { parseJsonc } from "./json-tree.ts";

test.each([
  ['```json\n{"a": 1}\n```', "a:1: A Markdown code fence"],
  ['{\n"a":\u00a01}', "a:2: There is a no-break"],
  ['{\n\u3000"a": 1}', "a:2: There is a no-break"],
  ["{\n“a”: 1}", "a:2: There is a curly quote"],
  ['{"a": 1}\n=======\n{"a": 2}\n>>>>>>> theirs', "a:2: A merge left"],
  ['{\n<<<<<<< HEAD\n"a": 1}', "a:2: A merge left"],
  ['{"a": "\u00a0“", b}', "a:1: This is not valid JSON"],
])("JSON and JSONC name the cause in %j", (text, message) => {
  expect(() => parseJson("a", text)).toThrow(message);
  expect(() => parseJsonc("a", text)).toThrow(message);
});

test.each([
  ["```toml\na = 1\n```", "a:1: A Markdown code fence"],
  ["a = 1\rb = 2\r", "a:1: A line ends in a carriage return alone"],
  ["[t]\ra = 1\r", "a:1: A line ends in a carriage return alone"],
  ['a = 1\r\nb =\u00a0"x"', "a:2: There is a no-break"],
  ['a = 1\nb\u00a0= "x"', "a:2: There is a no-break"],
  ["a = “x”", "a:1: There is a curly quote"],
  ['a = "\u00a0“" b', "a:1: Invalid TOML document"],
])("TOML names the cause in %j", (text, message) => {
  expect(() => parseDocument("a", text)).toThrow(message);
});
