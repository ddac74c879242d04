import type { DefinedError, ValidateFunction } from "ajv";
import { refuseProblems } from "../../../../shared/failure.ts";
import { byteSize } from "../../../../shared/wording.ts";
import { type Fault, toProblems, withoutRepeats } from "../../base/config/fault.ts";
import type { JsonPath } from "../../base/config/problem.ts";
import { KIB } from "../../base/snapshot/profile.ts";
import type { UnhashedFile } from "../../base/snapshot/snapshot.ts";
import { requireText } from "../../base/snapshot/text.ts";
import { parseDocument, type TomlDocument } from "../toml-document.ts";
import { shapeFault } from "../toml-shape.ts";

const MAX_STRING_BYTES = 16 * KIB;
const MAX_ITEMS = 1024;
const MAX_DEPTH = 32;
const MAX_PROBLEMS = 200;

export type TomlFile = Pick<UnhashedFile, "path" | "bytes">;

function* limitFaults(value: unknown, path: JsonPath): Iterable<Fault> {
  const children = typeof value === "object" ? Object.entries(value ?? {}) : [];
  if (path.length > MAX_DEPTH) {
    yield { path, message: `It nests more than ${MAX_DEPTH} levels deep.`, fix: "Flatten it." };
  } else if (typeof value === "string" && Buffer.byteLength(value) > MAX_STRING_BYTES) {
    const message = `The text is longer than ${byteSize(MAX_STRING_BYTES)}.`;
    yield { path, message, fix: "Shorten it." };
  } else if (children.length > MAX_ITEMS) {
    yield { path, message: `There are more than ${MAX_ITEMS} entries.`, fix: "Remove some." };
  } else {
    for (const [key, child] of children) {
      yield* limitFaults(child, [...path, Array.isArray(value) ? Number(key) : key]);
    }
  }
}

export function refuseFaults(
  document: TomlDocument,
  faults: Iterable<Fault>,
  code: "invalid-package" | "limit-exceeded" = "invalid-package",
): void {
  const first = [...faults].slice(0, MAX_PROBLEMS);
  if (first.length > 0) {
    throw refuseProblems(code, toProblems(document, first));
  }
}

/** TOML that is within the format's limits. */
export function readDocument(file: TomlFile): TomlDocument {
  const document = parseDocument(file.path, requireText(file));
  refuseFaults(document, limitFaults(document.value, []), "limit-exceeded");
  return document;
}

export function shapeFaults({ value, faults }: TomlDocument, validate: ValidateFunction): Fault[] {
  validate(value);
  const errors = (validate.errors ?? []) as DefinedError[];
  // A provider's table is never read, so it may hold any TOML.
  const unsupported = faults.filter(({ path }) => path[0] !== "providers");
  return withoutRepeats([...unsupported, ...errors.map((error) => shapeFault(value, error))], []);
}
