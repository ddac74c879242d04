import type { DefinedError } from "ajv";
import type { ExtensionKind, ExtensionRef } from "../../../../shared/extension.ts";
import { type ErrorCode, Refusal, refuseProblems } from "../../../../shared/failure.ts";
import type { Hint } from "../../../../shared/hint.ts";
import { isObject, type JsonObject } from "../../../../shared/json-object.ts";
import { LOCKFILE } from "../../../../shared/team.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { type Fault, follow, notAllowed } from "../../base/config/fault.ts";
import { type JsonPath, problemAt } from "../../base/config/problem.ts";
import { whyNotPortable } from "../../base/snapshot/portable-name.ts";
import { MIB } from "../../base/snapshot/profile.ts";
import { compareText } from "../../base/snapshot/snapshot.ts";
import type { Workspace } from "../../base/workspace.ts";
import { type JsonDocument, parseJson } from "../../formats/json.ts";
import type { Transaction } from "../../state/change/transaction.ts";
import { ledgerKey } from "../../state/ledger.ts";
import { readCommitted, writeCommitted } from "./committed-file.ts";
import type { Locked, LockfileJson } from "./lockfile-schema.ts";
import validate from "./lockfile-schema.ts?validator";

const VERSION = 2;
const MAX_BYTES = 16 * MIB;
const CONFLICT_MARKER = /^([<=>|])\1{6}/;
const KEY = /^(skill|plugin):([^.].*)$/s;
const REPAIR = "Correct that line, or restore the file from git. It was left as it is.";

export type LockEntry = ExtensionRef & Locked;

/** By `ledgerKey`. */
export type Lockfile = Map<string, LockEntry>;

function refuseAt(
  document: JsonDocument,
  path: JsonPath,
  message: string,
  fix: Hint = REPAIR,
  code: ErrorCode = "invalid-lockfile",
): Refusal {
  const line = document.lineOf(path);
  return refuseProblems(code, [problemAt(LOCKFILE, path, { line, message, fix })]);
}

function parse(text: string): JsonDocument {
  const line = text.split("\n").findIndex((each) => CONFLICT_MARKER.test(each)) + 1;
  if (line > 0) {
    const message = "It has merge-conflict markers.";
    const fix = "Resolve the conflict, keeping the entries that you want. It was left as it is.";
    throw refuseProblems("invalid-lockfile", [{ file: LOCKFILE, line, message, fix }]);
  }
  try {
    return parseJson(LOCKFILE, text);
  } catch (error) {
    throw error instanceof Refusal ? refuseProblems("invalid-lockfile", error.problems) : error;
  }
}

function faultOf(lockfile: JsonObject, error: DefinedError): Fault {
  const { path, value } = follow(lockfile, error.instancePath);
  const fix = REPAIR;
  switch (error.keyword) {
    case "required":
      return { path: [...path, error.params.missingProperty], message: "It is missing.", fix };
    case "additionalProperties": {
      const message = "A lockfile has no such field.";
      return { path: [...path, error.params.additionalProperty], message, fix };
    }
    case "const":
      return { path, ...notAllowed(value, [error.params.allowedValue]) };
    case "enum":
      return { path, ...notAllowed(value, error.params.allowedValues) };
    case "type":
      return { path, message: `It is not a JSON ${error.params.type}.`, fix };
    default:
      return { path, message: "The value is not in the form that Plugseal writes.", fix };
  }
}

function checked(document: JsonDocument): LockfileJson {
  const { value } = document;
  if (isObject(value) && typeof value.version === "number" && value.version > VERSION) {
    const message = `It has version ${value.version}, and this Plugseal reads up to ${VERSION}.`;
    const fix = "Update Plugseal. The file was left as it is.";
    throw refuseAt(document, ["version"], message, fix, "state-too-new");
  }
  if (validate(value)) {
    return value as LockfileJson;
  }
  // The last error is about a whole origin, where the others are about each kind that it is not.
  const error = validate.errors?.at(-1) as DefinedError;
  const { path, message, fix } = faultOf(value as JsonObject, error);
  throw refuseAt(document, path, message, fix);
}

/** Undefined when the workspace has none. It arrives with a clone, so nothing in it is trusted. */
export function readLockfile(workspace: Workspace): Lockfile | undefined {
  const text = readCommitted(workspace, LOCKFILE, MAX_BYTES);
  if (text === undefined) {
    return undefined;
  }
  const document = parse(text);
  const entries: Lockfile = new Map();
  for (const [key, locked] of Object.entries(checked(document).extensions)) {
    const [, kind, id] = KEY.exec(key) ?? [];
    if (id === undefined || whyNotPortable(id) !== undefined) {
      const message = "A key is skill:<id> or plugin:<id>, and an id is the name of one folder.";
      throw refuseAt(document, ["extensions", key], message);
    }
    const entry = { kind: kind as ExtensionKind, id, ...locked };
    if (entries.has(ledgerKey(entry))) {
      throw refuseAt(document, ["extensions", key], "It differs from another only by letter case.");
    }
    entries.set(ledgerKey(entry), entry);
  }
  return entries;
}

/** An entry as it is written, with its fields in a fixed order. */
function lockedFields(entry: LockEntry): Locked {
  const { format, digest, origin, placement, executables, packages } = entry;
  return { format, digest, origin, placement, executables, packages };
}

export function saveLockfile(transaction: Transaction, entries: Lockfile): Promise<void> {
  const sorted = [...entries].sort(([one], [other]) => compareText(one, other));
  const extensions = sorted.map(([, entry]) => [refKey(entry), lockedFields(entry)]);
  // Only packages and listed plugins need version 2, and a teammate may not have updated yet.
  const needsNewest = sorted.some(
    ([, { packages, origin }]) => packages || (origin && "listedBy" in origin),
  );
  const version = needsNewest ? VERSION : 1;
  const json: LockfileJson = { version, extensions: Object.fromEntries(extensions) };
  return writeCommitted(transaction, LOCKFILE, json);
}
