import { type Problem, Refusal } from "../../../../shared/failure.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import type { RulesLocation } from "./locations.ts";
import { readRulesBytes, rulesText } from "./read-bytes.ts";
import { readConfig } from "./read-config.ts";
import { readPermissions, readSandbox } from "./read-lists.ts";
import type { Rules } from "./rules.ts";
import { RulesDocument } from "./rules-document.ts";

const READERS = { config: readConfig, permissions: readPermissions, sandbox: readSandbox };

/** A rules file as it was read. One with problems has no rules. */
export interface RulesFile extends RulesLocation, Rules {
  bytes?: Buffer;
  digest?: string;
  problems: Problem[];
}

export function parseRules(location: RulesLocation, text: string): Rules {
  return READERS[location.kind](new RulesDocument(location, text));
}

/** Undefined when there is no such file, and `earlier` itself while the bytes are the same. */
export function loadRulesFile(location: RulesLocation, earlier?: RulesFile): RulesFile | undefined {
  let bytes: Buffer | undefined;
  try {
    bytes = readRulesBytes(location.path);
    if (bytes === undefined) {
      return undefined;
    }
    if (earlier?.bytes?.equals(bytes)) {
      return earlier;
    }
    const rules = parseRules(location, rulesText(location.path, bytes));
    return { ...location, ...rules, bytes, digest: sha256(bytes), problems: [] };
  } catch (error) {
    if (!(error instanceof Refusal)) {
      throw error;
    }
    return { ...location, rules: [], modes: {}, notEnforced: [], bytes, problems: error.problems };
  }
}
