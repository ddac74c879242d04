import type {
  AccessMode,
  ApprovalPolicy,
  Capability,
  Rule,
  Setting,
  UnenforcedKey,
} from "../../../../shared/permissions.ts";

export interface ScopedRule {
  rule: Rule;
  /** What it speaks about. A rule of `permissions.toml` covers both commands and paths. */
  capabilities: Capability[];
}

export interface Modes {
  approvalPolicy: Setting<ApprovalPolicy>;
  sandboxMode: Setting<AccessMode>;
  networkAccess: Setting<boolean>;
}

/** What one file says. */
export interface Rules {
  rules: ScopedRule[];
  modes: Partial<Modes>;
  hosts?: Setting<string[]>;
  writableRoots?: Setting<string[]>;
  notEnforced: UnenforcedKey[];
}

/** A rule as it would be written, such as `permission.bash "git *" = "allow"`. */
export function ruleText({ key, pattern, verdict }: Rule): string {
  if (pattern === undefined) {
    return `${key} = "${verdict}"`;
  }
  const quoted = JSON.stringify(pattern);
  return key === verdict ? `${key} ${quoted}` : `${key} ${quoted} = "${verdict}"`;
}
