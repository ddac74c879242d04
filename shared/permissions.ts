import type { Problem } from "./failure.ts";
import type { Hint } from "./hint.ts";

export const VERDICTS = ["allow", "ask", "deny"] as const;
/** The keys of `[permission]`. Each takes a verdict, or a table from pattern to verdict. */
export const CAPABILITIES = ["read", "edit", "bash", "skill", "mcp", "webfetch"] as const;
export const APPROVAL_POLICIES = ["untrusted", "on-failure", "on-request", "never"] as const;
export const ACCESS_MODES = ["read-only", "workspace-write", "danger-full-access"] as const;
export const OPERATION_TYPES = ["read", "edit", "bash", "skill", "mcp", "connect"] as const;

export type Verdict = (typeof VERDICTS)[number];
export type Capability = (typeof CAPABILITIES)[number];
export type ApprovalPolicy = (typeof APPROVAL_POLICIES)[number];
export type AccessMode = (typeof ACCESS_MODES)[number];

/** One thing that Plugseal is about to do on an agent's or an extension's behalf. */
export type Operation =
  /** Paths are absolute and real. */
  | { type: "read"; path: string }
  | { type: "edit"; path: string }
  | { type: "bash"; command: string }
  /** Handing over a skill's text. */
  | { type: "skill"; name: string }
  /** Without `tool`, the server's start, which its approved boundary allows unless a rule denies. */
  | { type: "mcp"; extension: string; server: string; tool?: string }
  /** A tool or command of a plugin's own program. `name` is what the gateway calls it. */
  | { type: "program"; extension: string; name: string; sandboxed: boolean; by: "user" | "agent" }
  | { type: "connect"; url: string };

export interface Rule {
  verdict: Verdict;
  /** Such as `permission.bash`, `sandbox_mode` or `deny`. */
  key: string;
  pattern?: string;
  origin: "default" | "flag" | "user" | "project" | "managed";
  file?: string;
  line?: number;
  note?: string;
}

export interface Decision {
  verdict: Verdict;
  /** The rule that decided. */
  rule: Rule;
  /** The same in one sentence. */
  reason: string;
  /** Unless allowed: the next step, such as the rule that would allow it and where that goes. */
  remedy?: Hint;
}

/** A rule as it is listed. */
export interface ListedRule extends Rule {
  /** False for a project's allow rule while its file is not approved. */
  active: boolean;
  /** Set for the rules of Plugseal's own `config.toml`, which a `RulesEdit` can change. */
  editable?: Capability;
}

/** The value in effect, and where it comes from. */
export interface Setting<Value> {
  value: Value;
  origin: Rule["origin"];
  file?: string;
  line?: number;
}

/** A rules file that exists. */
export interface RulesFileInfo {
  /** Such as `.cortex/config.toml` for a project's, which is how approving names it. */
  name: string;
  path: string;
  origin: "user" | "project";
  /** `pending`: a project's file that would loosen something, once it is approved. */
  status: "active" | "approved" | "pending" | "invalid";
  /** SHA-256 of its bytes. Absent when they cannot be read. */
  digest?: string;
  /** What only approval puts into effect, a line each. */
  loosens: string[];
}

/** Everything that is shown before a project's file is approved. */
export interface RulesReview extends RulesFileInfo {
  digest: string;
  text: string;
}

export interface UnenforcedKey {
  key: string;
  file: string;
  line?: number;
  reason: string;
}

export interface ManagedPolicy {
  /** Absent when no folder is named, or it holds no `policy.json`. */
  file?: string;
  pluginInstall: "allowed" | "restricted";
  /** Only reported: Plugseal has no fast mode. */
  fastMode: "allowed" | "restricted";
  /** Fingerprints, one of which must have signed whatever is approved. */
  requiredReviewers?: string[];
  strictProfile?: true;
  /** Patterns, one of which a verified origin must match. */
  allowedSources?: string[];
  /** These three can only narrow what the other settings allow. */
  sandboxMode?: AccessMode;
  networkAccess?: boolean;
  writableRoots?: string[];
  /** Why the file was not understood. Nothing can then be imported or approved. */
  problem?: string;
}

export interface PermissionsOverview {
  /** Plugseal's own `config.toml`, where edits go. It need not exist. */
  userFile: string;
  approvalPolicy: Setting<ApprovalPolicy>;
  sandboxMode: Setting<AccessMode>;
  networkAccess: Setting<boolean>;
  /** What confined code can change besides the project. */
  writableRoots: string[];
  /** A connection's host must be on every one of these lists. */
  hostLists: Setting<string[]>[];
  /** In the order in which they are tried. The defaults come last. */
  rules: ListedRule[];
  /** Of the active rules that files hold. */
  counts: Record<Verdict, number>;
  files: RulesFileInfo[];
  /** While there is one, everything is denied. */
  problems: Problem[];
  notEnforced: UnenforcedKey[];
  managed: ManagedPolicy;
}

/** One change to Plugseal's own `config.toml`. Without `value`, the entry is removed. */
export type RulesEdit =
  | { key: Capability; pattern?: string; value?: Verdict }
  | { key: "approval_policy"; value?: ApprovalPolicy }
  | { key: "sandbox_mode"; value?: AccessMode };

export interface EditEffect {
  file: string;
  /** The change in one sentence. */
  summary: string;
  /** Whether something may then happen that would have been asked about or denied. */
  loosens: boolean;
}

/** "What would happen to this call?", as a person types it. */
export interface CallQuery {
  type: (typeof OPERATION_TYPES)[number];
  /**
   * A path, a command, a skill's name or a URL. For `mcp`, `<extension> <server> [<tool>]`, or
   * `<extension> <name>` for a plugin's own tool or command.
   */
  subject: string;
}

export const MODE_KEYS: Record<(typeof MODE_NAMES)[number], string> = {
  approvalPolicy: "approval_policy",
  sandboxMode: "sandbox_mode",
  networkAccess: "sandbox_workspace_write.network_access",
};

export const MODE_NAMES = ["approvalPolicy", "sandboxMode", "networkAccess"] as const;

/** Such as `sandbox_mode = "read-only"`. */
export function modeText(
  name: (typeof MODE_NAMES)[number],
  { value }: Pick<Setting<unknown>, "value">,
): string {
  return `${MODE_KEYS[name]} = ${JSON.stringify(value)}`;
}

export function placeText({ origin, file, line }: Pick<Rule, "origin" | "file" | "line">): string {
  if (file === undefined) {
    return origin === "flag" ? "the command line" : "the defaults";
  }
  return line === undefined ? file : `${file}:${line}`;
}
