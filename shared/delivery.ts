export const AGENT_IDS = ["claude", "codex", "gemini", "cursor", "copilot", "opencode"] as const;

export type AgentId = (typeof AGENT_IDS)[number];

export interface LinkOptions {
  /** Also deliver Plugseal's built-in skills. */
  builtIn: boolean;
  /** Check for drift whenever the agent starts. Only for an agent that runs hooks. */
  startCheck: boolean;
}

export interface AgentLink extends LinkOptions {
  agent: AgentId;
}

export interface AgentStatus extends LinkOptions {
  id: AgentId;
  label: string;
  /** Whether its program or its settings were found on this computer. */
  detected: boolean;
  linked: boolean;
  /** Whether it takes hooks, and so the start check. */
  hooks: boolean;
  /** How many folders, files and config entries Plugseal owns for it. */
  deliveries: number;
  /** What the user has to do in the agent itself, such as trusting the folder. */
  notes: string[];
}

export type DeliveryKind = "skill" | "command" | "agent" | "instructions" | "gateway" | "hook";

/**
 * - `write`: new. `update`: ours, and out of date. `remove`: ours, and no longer wanted.
 * - `repair`: ours, and edited or gone.
 * - `conflict`: something else is in the way, and stays there.
 */
export type PlanAction = "write" | "update" | "repair" | "remove" | "conflict";

export interface PlanStep {
  action: PlanAction;
  /** `exclude`: the lines in git's local exclude file that keep the rest out of commits. */
  kind: DeliveryKind | "exclude";
  /** The folder or file: relative to the workspace, or absolute where it lies outside. */
  path: string;
  /** The key within a config file, such as `mcpServers.plugseal`. */
  entry?: string;
  agents: AgentId[];
  /** `skill:<id>` or `plugin:<id>`. */
  extension?: string;
  /** Set when the copy was edited. A repair or a removal keeps it in the trash. */
  edited?: boolean;
  reason?: string;
  /** For a conflict: the next step. */
  hint?: string;
}

/** A part of an enabled extension that some linked agents do not get. */
export interface Omission {
  extension: string;
  agents: AgentId[];
  part: string;
  reason: string;
}

/** What `sync` would do or, as its result, what it did. */
export interface DeliveryPlan {
  /** Linked, once the plan is applied. */
  agents: AgentId[];
  steps: PlanStep[];
  omissions: Omission[];
  /** What the user should know or do, such as Codex's own trust step. */
  notes: string[];
  /** How many deliveries are already as they should be. */
  unchanged: number;
}

export interface DeliveryFault {
  code: "delivery-edited" | "delivery-missing" | "delivery-stale" | "delivery-conflict";
  path: string;
  extension?: string;
  message: string;
}
