import type { Hint } from "./hint.ts";

export type InputType = "string" | "path" | "integer" | "boolean";

interface ToolInput {
  name: string;
  type: InputType;
  required: boolean;
}

/** A script or executable of a package, started once for each call, with no shell. */
export interface LocalTool {
  kind: "local-tool";
  name: string;
  /** The folder of the snapshot that it starts in. `entry` and `files` are relative to it. */
  root: string;
  entry: string;
  /** The other files that its approval covers. It is given no others. */
  files: string[];
  runtime: "executable" | "python" | "node";
  /** Shown, and never enforced. */
  runtimeVersion?: string;
  inputs: ToolInput[];
  /** Each is one whole argument: literal text, or the value of an input. */
  argv: (string | { input: string })[];
  /** The only variables that it inherits. */
  env: string[];
  /** Empty for any. */
  platforms: ("macos" | "linux")[];
  /** Its author's claims. Nothing enforces them. */
  capabilities: string[];
}

export type HookSubject = "session" | "user_prompt" | "tool_call" | "workflow";

export type HookPhase = "before" | "after" | "end" | "completion_attempt";

export type HookEffect =
  | "observe"
  | "add_context"
  | "allow_deny"
  | "rewrite_input"
  | "replace_output"
  | "continue_workflow";

/** Binds an agent's event to a local tool of the same package. */
export interface ToolHook {
  kind: "tool-hook";
  name: string;
  tool: string;
  subject: HookSubject;
  phase: HookPhase;
  effect: HookEffect;
  /** Exact names. Empty for every tool. */
  toolNames: string[];
  /** Which field of the event, such as `session.cwd`, each input takes. */
  bindings: { input: string; field: string }[];
  timeoutMs: number;
  failurePolicy: "report" | "fail_open" | "fail_closed";
  errorVisibility: "user" | "model_and_user";
}

/** `dormant`: its approval stands, but its extension is changed, disabled or blocked. */
export type ToolState =
  | "platform_mismatch"
  | "runtime_missing"
  | "pending_approval"
  | "hash_drift"
  | "revoked"
  | "dormant"
  | "approved_not_staged"
  | "audit_failure"
  | "ready";

export type ToolHookState = "tool_unavailable" | "pending_approval" | "hash_drift" | "ready";

interface Selection<State> {
  /** `tool:<name>` or `hook:<name>`. */
  boundary: string;
  /** Such as `company:review#tool:detector`. */
  identity: string;
  hash: string;
  /** Whether that hash is approved. */
  approved: boolean;
  state: State;
  /** Why it is not ready, and the next step. */
  reason?: Hint;
}

export type ToolStatus = Selection<ToolState> & { tool: LocalTool };

export type ToolHookStatus = Selection<ToolHookState> & { hook: ToolHook };

/** What becomes of a hook in one agent. `exact` loses nothing; `mapped` is translated. */
export interface HookSupport {
  level: "exact" | "mapped" | "unsupported";
  /** The agent's events that it runs on. */
  events: string[];
  /** Why it is unsupported, or how it differs from its declaration. */
  note?: string;
}
