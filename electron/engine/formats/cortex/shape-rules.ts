import type { DefinedError } from "ajv";
import { count } from "../../../../shared/wording.ts";
import { type Fault, follow, notAllowed, type Wording } from "../fault.ts";
import { type JsonObject, type JsonPath, quoteName } from "../json.ts";
import { HOOK_POINTS } from "./hook-types.ts";
import validate from "./manifest-schema.ts?validator";

const TYPE_WORDS: Record<string, string> = {
  string: "text in double quotes",
  array: "a list: in [ ], or as [[tables]] in double brackets",
  object: "a table",
  boolean: "true or false",
  number: "a number",
  integer: "a whole number",
};

const PERMISSION_FORMS =
  'Write "clipboard", "notifications", or a table with one of read_file, write_file, execute, network, environment and config, such as { read_file = { paths = ["src/**"] } }.';

function isPermission(path: JsonPath): boolean {
  return path[0] === "permissions" && path.length === 2;
}

function unknownFieldFix(parent: JsonPath, key: string): string {
  if (key === "capabilities" || key === "permissions") {
    return "Move it to the top of the file, above the first [table].";
  }
  if (parent[0] === "hooks") {
    return "A hook has only hook_type, priority, pattern and function.";
  }
  return isPermission(parent)
    ? PERMISSION_FORMS
    : "Check its spelling and letter case, or remove it.";
}

function unknownChoice(path: JsonPath, value: unknown, allowed: unknown[]): Wording {
  if (path[1] === "wasi_caps") {
    return {
      message: "WASI is not supported; use wasm32-unknown-unknown",
      fix: 'Of WASI, the sandbox offers only "stdout", "stderr" and "clocks". Remove the rest.',
    };
  }
  const wording = notAllowed(value, path.at(-1) === "hook_type" ? HOOK_POINTS : allowed);
  return isPermission(path) ? { ...wording, fix: PERMISSION_FORMS } : wording;
}

function wordingOf(error: DefinedError, path: JsonPath, value: unknown): Wording {
  switch (error.keyword) {
    case "type":
      return {
        message: "The value has the wrong type.",
        fix: `Write it as ${TYPE_WORDS[error.params.type]}.`,
      };
    case "const":
      return notAllowed(value, [error.params.allowedValue]);
    case "enum":
      return unknownChoice(path, value, error.params.allowedValues);
    case "minimum":
    case "maximum": {
      const isLimit = path[0] !== "hooks";
      const side = error.keyword === "minimum" ? "least" : "most";
      return {
        message: isLimit ? "Runtime limits exceed supported bounds" : "The number is out of range.",
        fix: `Use at ${side} ${error.params.limit}.`,
      };
    }
    case "maxItems": {
      const limit = count(error.params.limit, "entry", "entries");
      return { message: `There are more than ${limit}.`, fix: "Remove some." };
    }
    case "minProperties":
    case "maxProperties":
      return { message: "A permission's table has exactly one key.", fix: PERMISSION_FORMS };
    case "pattern":
      return {
        message: "This is not a valid name.",
        fix: "Use at most 64 ASCII letters, digits, - and _, starting with a letter or a digit.",
      };
    default:
      throw new Error(`The schema rule at ${error.schemaPath} has no wording.`);
  }
}

function faultOf(manifest: JsonObject, error: DefinedError): Fault {
  const { path, value } = follow(manifest, error.instancePath);
  if (error.keyword === "additionalProperties") {
    const key = error.params.additionalProperty;
    const message = `The format has no field ${quoteName(key)} here.`;
    return { path: [...path, key], message, fix: unknownFieldFix(path, key) };
  }
  if (error.keyword === "required") {
    const key = error.params.missingProperty;
    const wanted = key === "plugin" ? "a [plugin] table with id, name and version" : key;
    return { path: [...path, key], message: "This field is missing.", fix: `Add ${wanted}.` };
  }
  return { path, ...wordingOf(error, path, value) };
}

/** What the schema finds, in words for an author. */
export function shapeFaults(manifest: JsonObject): Fault[] {
  validate(manifest);
  const errors = (validate.errors ?? []) as DefinedError[];
  // An `if` error only repeats that a permission had errors of its own.
  return errors.filter(({ keyword }) => keyword !== "if").map((error) => faultOf(manifest, error));
}
