import type { DefinedError } from "ajv";
import type { JsonObject } from "../../../../shared/json-object.ts";
import { type Fault, follow, notAllowed, type Wording } from "../../base/config/fault.ts";
import { type JsonPath, quoteName } from "../../base/config/problem.ts";
import { PATTERNS } from "./grammar.ts";
import validate from "./manifest-schema.ts?validator";

const TYPE_WORDS: Record<string, string> = {
  string: "text in double quotes",
  array: "a list in [ ]",
  object: "an object in { }",
  boolean: "true or false",
  number: "a number",
};

function unknownField(parent: JsonPath, key: string): Wording {
  const list = parent.at(-2);
  if (list === "credentials" && /^(value|default)/i.test(key)) {
    return {
      message: "A credential must never hold a value.",
      fix: "Remove it, and revoke it if it was real. Users enter their own value in Plugseal.",
    };
  }
  if (/^env(ironment)?$/i.test(key)) {
    return {
      message: "A manifest cannot carry environment values.",
      fix: 'Remove the block, and declare each variable by name in the server\'s "credentials".',
    };
  }
  if (list === "mcp" && ["url", "type", "transport", "shell"].includes(key)) {
    return {
      message: "A server is always a program that is started directly and speaks over stdio.",
      fix: 'Remove the field, and use "command" and "args".',
    };
  }
  if (list === "elements") {
    return {
      message: `This element has no field ${quoteName(key)}.`,
      fix: "Remove it. Views are static: no HTML, scripts, URLs, styles or handlers.",
    };
  }
  if (list === "tools") {
    return {
      message: `A tool has no field ${quoteName(key)}.`,
      fix: "Remove it. A tool is an alias, and cannot bring its own implementation or schema.",
    };
  }
  return {
    message: `The format has no field ${quoteName(key)} here.`,
    fix: "Check its spelling and letter case, or remove it.",
  };
}

function wordingOf(error: DefinedError, value: unknown): Wording {
  switch (error.keyword) {
    case "type": {
      const expected = TYPE_WORDS[error.params.type];
      return { message: "The value has the wrong type.", fix: `Write it as ${expected}.` };
    }
    case "const":
      return notAllowed(value, [error.params.allowedValue]);
    case "enum":
      return notAllowed(value, error.params.allowedValues);
    case "maxLength":
      return {
        message: `The text is longer than ${error.params.limit} characters.`,
        fix: "Shorten it.",
      };
    case "maxItems":
    case "maxProperties":
      return { message: `There are more than ${error.params.limit} entries.`, fix: "Remove some." };
    case "uniqueItems":
      return { message: "The list has the same entry twice.", fix: "Keep one of the two." };
    case "pattern": {
      const pattern = Object.values(PATTERNS).find(({ source }) => source === error.params.pattern);
      if (pattern !== undefined) {
        return { message: pattern.message, fix: pattern.fix };
      }
    }
  }
  throw new Error(`The schema rule at ${error.schemaPath} has no wording.`);
}

function faultOf(manifest: JsonObject, error: DefinedError): Fault {
  const { path, value } = follow(manifest, error.instancePath);
  if (error.keyword === "additionalProperties") {
    const key = error.params.additionalProperty;
    return { path: [...path, key], ...unknownField(path, key) };
  }
  if (error.keyword === "required") {
    const key = error.params.missingProperty;
    const example = key === "manifestVersion" ? `"${key}": 1` : `"${key}"`;
    return { path: [...path, key], message: "This field is missing.", fix: `Add ${example}.` };
  }
  return { path, ...wordingOf(error, value) };
}

/** What the schema finds, in words for an author. */
export function shapeFaults(manifest: JsonObject): Fault[] {
  validate(manifest);
  const errors = (validate.errors ?? []) as DefinedError[];
  // An `if` error only repeats that a view element had errors of its own.
  return errors.filter(({ keyword }) => keyword !== "if").map((error) => faultOf(manifest, error));
}
