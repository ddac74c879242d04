import {
  ACCESS_MODES,
  APPROVAL_POLICIES,
  CAPABILITIES,
  type Capability,
  type Setting,
  VERDICTS,
} from "../../../../shared/permissions.ts";
import { isTable } from "../../base/config/toml-outline.ts";
import type { Rules, ScopedRule } from "./rules.ts";
import type { RulesDocument } from "./rules-document.ts";
import { fullPath } from "./writable-roots.ts";

const SANDBOX = "sandbox_workspace_write";
const OWN_TEMPORARIES = "Confined code always has temporary folders of its own.";

const UNENFORCED_PERMISSIONS: Record<string, string> = {
  doom_loop: "Plugseal has no agent loop.",
  external_directory: "File tools never leave the workspace.",
};

const UNENFORCED_SANDBOX: Record<string, string> = {
  exclude_tmpdir_env_var: OWN_TEMPORARIES,
  exclude_slash_tmp: OWN_TEMPORARIES,
};

function noteOtherKeys(
  document: RulesDocument,
  table: string,
  enforced: readonly string[],
  reasons: Record<string, string>,
): void {
  const known = new Map(Object.entries(reasons));
  for (const key of document.unknownKeys([table], enforced)) {
    document.noteUnenforced([table, key], known.get(key) ?? "Plugseal does not know this key.");
  }
}

function capabilityRules(document: RulesDocument, capability: Capability): ScopedRule[] {
  const table = ["permission", capability];
  function ruleAt(path: string[], pattern?: string): ScopedRule {
    const verdict = document.choice(path, VERDICTS);
    const rule = { verdict, key: table.join("."), pattern, ...document.placeOf(path) };
    return { rule, capabilities: [capability] };
  }

  const value = document.value(table);
  if (!isTable(value)) {
    return value === undefined ? [] : [ruleAt(table)];
  }
  let shadowed = false;
  return document.keys(table).map((key) => {
    const path = [...table, key];
    const scoped = ruleAt(path, document.pattern(path, key));
    if (shadowed && scoped.rule.verdict !== "deny") {
      document.noteUnenforced(path, 'The rule for "*" above it matches first. Move it up.');
    } else if (/\?|\[(?!_\])/.test(key)) {
      document.noteUnenforced(path, "Only * is a wildcard: ? and [ match themselves.");
    }
    shadowed ||= key === "*";
    return scoped;
  });
}

/** An entry that is no path opens nothing, so it is noted and not refused. */
function rootsAt(document: RulesDocument, at: string[]): string[] {
  return [document.value(at)].flat().flatMap((written) => {
    const path = typeof written === "string" ? fullPath(written) : undefined;
    if (path === undefined) {
      document.noteUnenforced(at, `${JSON.stringify(written)} is not a full path.`);
    }
    return path ?? [];
  });
}

/** Reads a `config.toml`. Keys that are not about permissions are someone else's. */
export function readConfig(document: RulesDocument): Rules {
  function setting<Value>(
    path: string[],
    read: (path: string[]) => Value,
  ): Setting<Value> | undefined {
    const absent = document.value(path) === undefined;
    return absent ? undefined : { value: read(path), ...document.placeOf(path) };
  }

  const others = document.unknownKeys(
    [],
    ["approval_policy", "sandbox_mode", "permission", SANDBOX],
  );
  if (others.includes("permissions")) {
    document.noteUnenforced(["permissions"], "The table for rules is [permission].");
  }
  noteOtherKeys(document, "permission", CAPABILITIES, UNENFORCED_PERMISSIONS);
  noteOtherKeys(document, SANDBOX, ["network_access", "writable_roots"], UNENFORCED_SANDBOX);
  // A mode that is written below a header belongs to that table.
  for (const key of ["approval_policy", "sandbox_mode"]) {
    for (const table of others.filter((each) => document.value([each, key]) !== undefined)) {
      document.noteUnenforced([table, key], "It counts only above the first [table].");
    }
  }
  return {
    rules: CAPABILITIES.flatMap((capability) => capabilityRules(document, capability)),
    modes: {
      approvalPolicy: setting(["approval_policy"], (at) => document.choice(at, APPROVAL_POLICIES)),
      sandboxMode: setting(["sandbox_mode"], (at) => document.choice(at, ACCESS_MODES)),
      networkAccess: setting([SANDBOX, "network_access"], (at) => document.boolean(at)),
    },
    writableRoots: setting([SANDBOX, "writable_roots"], (at) => rootsAt(document, at)),
    notEnforced: document.notEnforced,
  };
}
