import { join, resolve } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import { ACCESS_MODES, type ManagedPolicy } from "../../../../shared/permissions.ts";
import { ASK_ADMINISTRATOR, invalidRules, readRulesBytes, rulesText } from "./read-bytes.ts";
import { readTeamKeys } from "./team-keys.ts";
import { fullPath } from "./writable-roots.ts";

const PERMISSIVE = new Set(["on", "true", "enabled", "allow", "allowed", "optional"]);
const UNMANAGED: ManagedPolicy = { pluginInstall: "allowed", fastMode: "allowed" };
/** What is in service goes on working, with nothing beyond the default access. */
const UNREADABLE: ManagedPolicy = {
  pluginInstall: "restricted",
  fastMode: "restricted",
  sandboxMode: "workspace-write",
  writableRoots: [],
};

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

function accessKeys(file: string, document: Record<string, unknown>): Partial<ManagedPolicy> {
  const { sandbox_mode: mode, writable_roots: roots } = document;
  const sandboxMode = ACCESS_MODES.find((each) => each === mode);
  if (mode !== undefined && sandboxMode === undefined) {
    const message = `sandbox_mode is not one of ${ACCESS_MODES.join(", ")}.`;
    throw invalidRules(file, message, ASK_ADMINISTRATOR);
  }
  const writableRoots = [roots ?? []].flat().map((written: unknown) => {
    const path = typeof written === "string" ? fullPath(written) : undefined;
    if (path === undefined) {
      throw invalidRules(file, "writable_roots is not a list of full paths.", ASK_ADMINISTRATOR);
    }
    return path;
  });
  return {
    ...(sandboxMode && { sandboxMode }),
    ...(stanceOn(file, document, "network_access") === "restricted" && { networkAccess: false }),
    ...(roots !== undefined && { writableRoots }),
  };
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
      ...accessKeys(file, document),
    };
  } catch (error) {
    if (!(error instanceof Refusal)) {
      throw error;
    }
    return { file, ...UNREADABLE, problem: error.message };
  }
}
