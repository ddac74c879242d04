import { AGENT_NAMES } from "./agent-names.ts";
import type { Hint } from "./hint.ts";

export type AgentId = keyof typeof AGENT_NAMES;

export const AGENT_IDS = Object.keys(AGENT_NAMES) as AgentId[];

export interface LinkOptions {
  /** Also deliver Plugseal's built-in skills. */
  builtIn: boolean;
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
  /** Whether it is linked, and has its deliveries checked as a session starts. */
  startCheck: boolean;
  /** What can reach its model unchecked, in one sentence. */
  notCovered?: string;
  /** Whether it runs approved hooks. */
  hooks: boolean;
  /** How many folders, files and config entries Plugseal owns for it. */
  deliveries: number;
  /** What the user has to do in the agent itself, such as trusting the folder. */
  notes: string[];
}

type DeliveryKind =
  | "skill"
  | "command"
  | "agent"
  | "instructions"
  | "package"
  | "plugin"
  | "marketplace"
  | "gateway"
  | "server"
  | "hook";

/**
 * - `packaged`: a file of the agent's own package.
 * - `separate`: delivered outside it.
 * - `gateway`: only served.
 * - `fallback`: a skill stands in for it.
 */
type MappingOutcome = "packaged" | "separate" | "gateway" | "fallback" | "omitted";

/** What a member, tool or hook becomes in one agent, once it is approved. */
export interface Mapping {
  agent: AgentId;
  outcome: MappingOutcome;
  /** One plain sentence. */
  description: string;
}

/**
 * - `write`: new. `update`: ours, and out of date. `remove`: ours, and no longer wanted.
 * - `repair`: ours, and edited or gone.
 * - `conflict`: something else is in the way, and stays there.
 */
export type PlanAction = "write" | "update" | "repair" | "remove" | "conflict";

export interface PlanStep {
  action: PlanAction;
  /** `exclude`: the lines in git's local exclude file that keep the rest out of commits. */
  kind: DeliveryKind | "exclude" | "git-hook" | "permission";
  /** The folder or file: relative to the workspace, or absolute where it lies outside. */
  path: string;
  /** The key within a config file, such as `mcpServers.plugseal`. */
  entry?: string;
  agents: AgentId[];
  /** `skill:<id>` or `plugin:<id>`. */
  extension?: string;
  /** Set when the copy was edited. A repair or a removal keeps it in the trash. */
  edited?: boolean;
  /** The files in it that were not delivered, and may not stay. They go to the trash. */
  added?: string[];
  /** Set when git tracks the copy, and so will show the step as a change. */
  tracked?: boolean;
  reason?: string;
  /** For a conflict or a tracked copy: the next step. */
  hint?: Hint;
}

/**
 * Why an agent goes without a part.
 * - `unapproved`: its boundary lacks an approval.
 * - `unset`: it lacks a credential, or the value of an option.
 * - `unsupported`: the agent cannot take it, or Plugseal cannot deliver it.
 * - `forbidden`: a setting or a policy of the agent keeps it out.
 * - `untrusted`: the agent waits for the user to trust the folder, or the hook, there.
 * - `harmless`: nothing works differently without it, as with a key that no agent reads.
 */
export type PartCause =
  "unapproved" | "unset" | "unsupported" | "forbidden" | "untrusted" | "harmless";

/** What one agent does not get. Any but a harmless one makes its extension partly delivered. */
export interface OmittedPart {
  /** Such as `The hook guard`. */
  part: string;
  /** `unsupported` where it is left out. */
  cause?: PartCause;
  reason: Hint;
  /** The next step, from `suggest` where a command takes it. */
  hint?: Hint;
}

/** A part for which an extension does not read as delivered. */
export interface MissingPart {
  part: string;
  cause: Exclude<PartCause, "harmless">;
  reason: string;
  hint: Hint;
}

/** A part of an enabled extension that some linked agents do not get. */
export interface Omission {
  extension: string;
  agents: AgentId[];
  part: string;
  reason: Hint;
}

/** A member, tool or hook of a package, by its boundary. `withheld`: it lacks an approval. */
export interface PackageComponent {
  id: string;
  hash: string;
  outcome: MappingOutcome | "withheld";
  description: Hint;
}

/**
 * - `partial`: it is in place, and the agent goes without the `parts` that the status names.
 * - `pending`: the next sync writes or updates it.
 * - `disabled`: switched off here. For a composite plugin, also its hooks in the agent.
 * - `blocked`: something that it requires is missing, unapproved or declined. Or the agent gets
 *   none of its parts.
 * - `revoked`: an approval that it had was withdrawn.
 * - `drifted`: its installed or delivered bytes are no longer the approved ones.
 * - `conflicted`: something else is in its place.
 */
export type DeliveryState =
  | "delivered"
  | "partial"
  | "pending"
  | "disabled"
  | "blocked"
  | "revoked"
  | "drifted"
  | "conflicted";

/** The state of one extension in one linked agent. */
export interface DeliveryStatus {
  extension: string;
  agent: AgentId;
  state: DeliveryState;
  /** Why, and the next step. Both are absent when it is delivered. */
  reason?: string;
  hint?: Hint;
  /** What the agent goes without. Absent when there is nothing, or when a blocker stops it all. */
  parts?: MissingPart[];
  /** For an extension that becomes a package of this agent's own. */
  package?: { path: string; components: PackageComponent[] };
}

/** By extension key, for each that is enabled and lacks a part. `blocked`: no agent gets any of it. */
export type IncompleteStates = Record<string, "partial" | "blocked">;

/** What `sync` would do or, as its result, what it did. */
export interface DeliveryPlan {
  /** Linked, once the plan is applied. */
  agents: AgentId[];
  steps: PlanStep[];
  omissions: Omission[];
  /** The state of each composite plugin in each linked agent. */
  packages: DeliveryStatus[];
  /** Each enabled extension of which an agent lacks a part or all, even once the plan is applied. */
  incomplete: DeliveryStatus[];
  /** What the user should know or do, such as Codex's own trust step. */
  notes: Hint[];
  /** How many deliveries are already as they should be. */
  unchanged: number;
}

/** What a sync would do, with the state of every extension in every linked agent. */
export interface DeliveryOverview extends DeliveryPlan {
  statuses: DeliveryStatus[];
}

export interface DeliveryFault {
  code: "delivery-edited" | "delivery-missing" | "delivery-stale" | "delivery-conflict";
  path: string;
  extension?: string;
  message: string;
}

/** Why nothing of an enabled extension reaches an agent, and the next step. */
export interface Blocker {
  state: "blocked" | "revoked" | "drifted" | "disabled";
  reason: string;
  hint: Hint;
}

/** A state as a person reads it. */
export function stateName(state: DeliveryState): string {
  return state === "partial" ? "partly delivered" : state;
}

/** Parts with the same reason and next step, which are told once for all of them. */
export interface PartGroup extends Omit<MissingPart, "part"> {
  parts: string[];
}

export function groupParts(parts: MissingPart[]): PartGroup[] {
  const groups = new Map<string, PartGroup>();
  for (const { part, ...why } of parts) {
    const key = JSON.stringify(why);
    const group = groups.get(key) ?? { ...why, parts: [] };
    group.parts.push(part);
    groups.set(key, group);
  }
  return [...groups.values()];
}

/** Such as `The skills a, b; the hook c`. */
export function partNames(parts: string[]): string {
  const split = parts.map(
    (part) =>
      /^(The (?:skill|command|agent|hook|server)) (?!that runs )(.+)/.exec(part) ?? [part, part],
  );
  const phrases = [...new Set(split.map(([, kind]) => kind))].map((kind) => {
    const names = split.flatMap(([, its, name]) => (its === kind && name) || []);
    return [`${kind}${names.length > 1 ? "s" : ""}`, names.join(", ")].filter(Boolean).join(" ");
  });
  return phrases.join("; ").replaceAll("; The ", "; the ");
}

/** The agents in which an extension stands alike. */
export interface StatusGroup {
  status: DeliveryStatus;
  agents: AgentId[];
}

export function groupStatuses(statuses: DeliveryStatus[]): StatusGroup[] {
  const groups = new Map<string, StatusGroup>();
  for (const status of statuses) {
    const { extension, state, reason, parts, agent } = status;
    const key = JSON.stringify([extension, state, reason, parts, status.package?.path]);
    groups.set(key, { status, agents: [...(groups.get(key)?.agents ?? []), agent] });
  }
  return [...groups.values()];
}

/** A composite plugin is shown with the packages. */
export function incompleteBesidesPackages({
  incomplete,
  packages,
}: DeliveryPlan): DeliveryStatus[] {
  const shown = new Set(packages.map(({ extension }) => extension));
  return incomplete.filter(({ extension }) => !shown.has(extension));
}

export function placeOfStep({ path, entry, kind }: PlanStep): string {
  return entry === undefined || kind === "exclude" ? path : `${entry} in ${path}`;
}

export function agentsOf(holders: { agents: AgentId[] }[]): AgentId[] {
  return AGENT_IDS.filter((id) => holders.some(({ agents }) => agents.includes(id)));
}
