import type { DefinedError } from "ajv";
import type { JsonObject } from "../../../../shared/json-object.ts";
import { type Fault, follow, notAllowed, type Wording } from "../../base/config/fault.ts";
import type { JsonPath } from "../../base/config/problem.ts";
import { shapeFault } from "../toml-shape.ts";
import { HOOK_POINTS } from "./hook-types.ts";
import validate from "./manifest-schema.ts?validator";

const PERMISSION_FORMS =
  'Write "clipboard", "notifications", or a table with one of read_file, write_file, execute, network, environment and config, such as { read_file = { paths = ["src/**"] } }.';

function isPermission(path: JsonPath): boolean {
  return path[0] === "permissions" && path.length === 2;
}

function unknownFieldFix(parent: JsonPath, key: string): string | undefined {
  if (key === "capabilities" || key === "permissions") {
    return "Move it to the top of the file, above the first [table].";
  }
  if (parent[0] === "hooks") {
    return "A hook has only hook_type, priority, pattern and function.";
  }
  return isPermission(parent) ? PERMISSION_FORMS : undefined;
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

/** Where Cortex has more to say than any closed schema has. */
function ownWording(error: DefinedError, path: JsonPath): Partial<Wording> {
  switch (error.keyword) {
    case "additionalProperties": {
      const fix = unknownFieldFix(path, error.params.additionalProperty);
      return fix === undefined ? {} : { fix };
    }
    case "required":
      return error.params.missingProperty === "plugin"
        ? { fix: "Add a [plugin] table with id, name and version." }
        : {};
    case "minimum":
    case "maximum":
      return path[0] === "hooks" ? {} : { message: "Runtime limits exceed supported bounds" };
    default:
      return {};
  }
}

function faultOf(manifest: JsonObject, error: DefinedError): Fault {
  const { path, value } = follow(manifest, error.instancePath);
  switch (error.keyword) {
    case "enum":
      return { path, ...unknownChoice(path, value, error.params.allowedValues) };
    case "minProperties":
    case "maxProperties":
      return { path, message: "A permission's table has exactly one key.", fix: PERMISSION_FORMS };
    case "pattern": {
      const fix =
        "Use at most 64 ASCII letters, digits, - and _, starting with a letter or a digit.";
      return { path, message: "This is not a valid name.", fix };
    }
    default:
      return { ...shapeFault(manifest, error), ...ownWording(error, path) };
  }
}

/** What the schema finds, in words for an author. */
export function shapeFaults(manifest: JsonObject): Fault[] {
  validate(manifest);
  const errors = (validate.errors ?? []) as DefinedError[];
  // An `if` error only repeats that a permission had errors of its own.
  return errors.filter(({ keyword }) => keyword !== "if").map((error) => faultOf(manifest, error));
}
