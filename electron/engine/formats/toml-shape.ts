import type { DefinedError } from "ajv";
import type { JsonObject } from "../../../shared/json-object.ts";
import { count } from "../../../shared/wording.ts";
import { type Fault, follow, notAllowed, type Wording } from "../base/config/fault.ts";
import { quoteName } from "../base/config/problem.ts";

const TYPE_WORDS: Record<string, string> = {
  string: "text in double quotes",
  array: "a list: in [ ], or as [[tables]] in double brackets",
  object: "a table",
  boolean: "true or false",
  number: "a number",
  integer: "a whole number",
};

function wordingOf(error: DefinedError, value: unknown): Wording {
  switch (error.keyword) {
    case "type":
      return {
        message: "The value has the wrong type.",
        fix: `Write it as ${TYPE_WORDS[error.params.type]}.`,
      };
    case "const":
      return notAllowed(value, [error.params.allowedValue]);
    case "enum":
      return notAllowed(value, error.params.allowedValues);
    case "minimum":
    case "maximum": {
      const side = error.keyword === "minimum" ? "least" : "most";
      return {
        message: "The number is out of range.",
        fix: `Use at ${side} ${error.params.limit}.`,
      };
    }
    case "maxItems": {
      const limit = count(error.params.limit, "entry", "entries");
      return { message: `There are more than ${limit}.`, fix: "Remove some." };
    }
    default:
      throw new Error(`The schema rule at ${error.schemaPath} has no wording.`);
  }
}

/** One error of a closed schema, in words for the author of a TOML file. */
export function shapeFault(document: JsonObject, error: DefinedError): Fault {
  const { path, value } = follow(document, error.instancePath);
  if (error.keyword === "additionalProperties") {
    const key = error.params.additionalProperty;
    const message = `The format has no field ${quoteName(key)} here.`;
    const fix = "Check its spelling and letter case, or remove it.";
    return { path: [...path, key], message, fix };
  }
  if (error.keyword === "required") {
    const key = error.params.missingProperty;
    return { path: [...path, key], message: "This field is missing.", fix: `Add ${key}.` };
  }
  return { path, ...wordingOf(error, value) };
}
