import { join, resolve } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import type { ManagedPolicy } from "../../../../shared/permissions.ts";
import { ASK_ADMINISTRATOR, invalidRules, readRulesBytes, rulesText } from "./read-bytes.ts";
import { readTeamKeys } from "./team-keys.ts";

const PERMISSIVE = new Set(["on", "true", "enabled", "allow", "allowed", "optional"]);
const UNMANAGED: ManagedPolicy = { pluginInstall: "allowed", fastMode: "allowed" };

function parseDocument(file: string, text: string): Record<string, unknown> {
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch {
    throw invalidRules(file, "It is not JSON.", ASK_ADMINISTRATOR);
  }
  if (typeof document !== "object" || document === null || Array.isArray(document)) {
    throw invalidRules(file, "It is not a JSON object.", ASK_ADMINISTRATOR);
  }
  return document as Record<string, unknown>;
}

function stanceOn(
  file: string,
  document: Record<string, unknown>,
  key: string,
): "allowed" | "restricted" {
  const value = document[key] ?? true;
  if (typeof value !== "string" && typeof value !== "boolean") {
    throw invalidRules(file, `${key} is neither a string nor true or false.`, ASK_ADMINISTRATOR);
  }
  return PERMISSIVE.has(String(value).trim().toLowerCase()) ? "allowed" : "restricted";
}

export function managedFolder(): string | undefined {
  const folder = process.env.PLUGSEAL_ORG_POLICY_DIR || process.env.CORTEX_ORG_POLICY_DIR;
  return folder ? resolve(folder) : undefined;
}

/** What an organization pins on this machine. A file that is not understood restricts all of it. */
export function readManagedPolicy(): ManagedPolicy {
  const folder = managedFolder();
  if (folder === undefined) {
    return UNMANAGED;
  }
  const file = join(folder, "policy.json");
  try {
    const bytes = readRulesBytes(file);
    if (bytes === undefined) {
      return UNMANAGED;
    }
    const document = parseDocument(file, rulesText(file, bytes));
    return {
      file,
      pluginInstall: stanceOn(file, document, "plugin_install"),
      fastMode: stanceOn(file, document, "fast_mode"),
      ...readTeamKeys(file, document),
    };
  } catch (error) {
    if (!(error instanceof Refusal)) {
      throw error;
    }
    return { file, pluginInstall: "restricted", fastMode: "restricted", problem: error.message };
  }
}
