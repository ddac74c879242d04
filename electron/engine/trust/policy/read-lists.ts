import type { Capability, Verdict } from "../../../../shared/permissions.ts";
import type { Rules, ScopedRule } from "./rules.ts";
import type { RulesDocument } from "./rules-document.ts";

const STRICTEST_FIRST = ["deny", "ask", "allow"] as const;
const HOST_LABEL = /^[a-z0-9-]+$/;

/** These files hold nothing but rules, so a stray key is a mistake that may hide one. */
function assertOnlyKeys(document: RulesDocument, keys: readonly string[]): void {
  const known = [...keys, "notes"];
  const [unknown] = document.unknownKeys([], known);
  if (unknown !== undefined) {
    const fix = `The keys of this file are ${known.join(", ")}.`;
    throw document.invalid([unknown], `The key "${unknown}" is not known.`, fix);
  }
  const misplaced = keys.find((key) => Array.isArray(document.value(["notes", key])));
  if (misplaced !== undefined) {
    const message = `${misplaced} is inside [notes].`;
    throw document.invalid(["notes", misplaced], message, "Move it above [notes].");
  }
}

function listedRule(document: RulesDocument, verdict: Verdict, written: string): ScopedRule {
  const pattern = document.pattern([verdict], written);
  if (/^\*+$/.test(pattern)) {
    const fix = "Name a command or a path, or set the capability in config.toml.";
    throw document.invalid([verdict], `${verdict} has a lone *, which matches everything.`, fix);
  }
  const noted = document.value(["notes", written]);
  const note = typeof noted === "string" ? noted : undefined;
  // Allowing `*.md` or `src/*` must not allow every command that is spelled like such a path.
  const pathsOnly = verdict === "allow" && /^(\*|[^\s/]*\/\S*\*)/.test(pattern);
  const capabilities: Capability[] = pathsOnly ? ["read", "edit"] : ["read", "edit", "bash"];
  const rule = { verdict, key: verdict, pattern, note, ...document.placeOf([verdict]) };
  return { rule, capabilities };
}

/** Reads a `permissions.toml`. */
export function readPermissions(document: RulesDocument): Rules {
  assertOnlyKeys(document, STRICTEST_FIRST);
  const rules = STRICTEST_FIRST.flatMap((verdict) =>
    document.strings(verdict).map((written) => listedRule(document, verdict, written)),
  );
  return { rules, modes: {}, notEnforced: [] };
}

/** Reads a `sandbox.toml`. With no host, it allows none. */
export function readSandbox(document: RulesDocument): Rules {
  assertOnlyKeys(document, ["allow"]);
  const hosts = document.strings("allow").map((host) => host.trim().toLowerCase());
  const wrong = hosts.find((host) => !host.split(".").every((label) => HOST_LABEL.test(label)));
  if (wrong !== undefined) {
    const fix = "Write only a name such as example.com, which covers its subdomains.";
    throw document.invalid(["allow"], `"${wrong}" is not a host name.`, fix);
  }
  const setting = { value: hosts, ...document.placeOf(["allow"]) };
  return { rules: [], modes: {}, hosts: setting, notEnforced: [] };
}
