import { agentName, agentsInWords } from "./agent-names.ts";
import type { AgentId, DeliveryStatus } from "./delivery.ts";
import type { ExtensionRef } from "./extension.ts";
import type { Failure } from "./failure.ts";
import { type Hint, hintText } from "./hint.ts";
import { partTitle } from "./part-names.ts";
import type { Boundary, Finding, Review } from "./review.ts";
import type { Installed, TrashEntry } from "./workspace.ts";

/** Where an agent finds an unmanaged skill, server or plugin. */
export interface UnmanagedPlace {
  /** The folder or config file: relative to the workspace, or absolute where it lies outside. */
  path: string;
  /** The key within a config file, such as `mcpServers.tracker`. */
  entry?: string;
  /** The agent's name for a plugin: `<name>@<marketplace>`. */
  plugin?: string;
  /** Set for a symbolic link: the folder that it leads to. */
  linkTo?: string;
  agents: AgentId[];
}

/** A secret that is written out in a config file. It names the field, and never the value. */
export interface PlainSecret {
  /** Such as `env.API_TOKEN`, `headers.Authorization`, `args[2]` or `url`. */
  field: string;
  message: string;
}

/** A skill, MCP server or plugin that an agent loads, and that Plugseal does not own. */
export interface Unmanaged {
  /** Such as `notes@3f9c21ab`. It stays the same while the item stays where it is. */
  id: string;
  kind: "skill" | "server" | "plugin";
  name: string;
  /** For a server, its program or host. */
  description: string;
  agents: AgentId[];
  /** Several for links to one folder, and for identical copies. */
  places: UnmanagedPlace[];
  /** Whether a part of it acts by itself: a hook, a server, or a command in a prompt. */
  runsCode: boolean;
  findings: Finding[];
  secrets: PlainSecret[];
  /** Why it cannot be read, or cannot be adopted as it is. */
  error?: Failure;
}

/** A config file or skills folder that could not be read, so that the list may lack something. */
export interface Unreadable {
  path: string;
  agents: AgentId[];
  error: Failure;
}

/** A hook that is written into an agent's own settings. It has no files to seal, so it is only listed. */
export interface UnmanagedHook {
  path: string;
  agents: AgentId[];
  event: string;
  /** Its command, address or prompt. Absent where that holds a secret. */
  action?: string;
}

/** A skill or plugin whose adoption can be undone. */
export interface Undoable extends ExtensionRef {
  name: string;
  /** The plugins that are switched off in their agents. */
  originals: { agent: AgentId; key: string }[];
  /** Where a skill's folders and links were. */
  places: string[];
}

export interface Inventory {
  items: Unmanaged[];
  hooks: UnmanagedHook[];
  unreadable: Unreadable[];
}

/** One that was chosen and cannot be adopted, or given back. It stays as it is. */
export interface LeftAlone {
  id: string;
  error: Failure;
}

/** What adopting would do. It is shown with the review, before anything changes. */
export interface Adoption {
  item: Unmanaged;
  /** The agents that would be linked, so that it keeps reaching them. */
  link: AgentId[];
  /** Credential fields whose values would move into the vault. */
  vaulted: string[];
  /** Credential fields that the agent filled from its environment, and that need a value. */
  needed: string[];
  /** Ids of the boundaries that can stop a call or a turn, and that run today. */
  guards: string[];
  /** The item's places that git tracks. */
  tracked: string[];
  /** What would happen, in order and in plain sentences. */
  steps: string[];
  /** What the user should know or do. */
  notes: string[];
}

export interface Adopted {
  /** The id that it had in the inventory. */
  item: string;
  kind: Unmanaged["kind"];
  extension: Installed;
  personal: boolean;
  /** How it stands in each linked agent. */
  deliveries: DeliveryStatus[];
  /** The original folders. */
  trash: TrashEntry[];
  linked: AgentId[];
  vaulted: string[];
  needed: string[];
  /** Ids of the boundaries that are still to be approved. */
  pending: string[];
  /** What the user has to do in the agents themselves. */
  notes: Hint[];
}

export interface AdoptionResult {
  adopted: Adopted[];
  left: LeftAlone[];
}

/** An adoption that was undone. */
export interface Returned extends Undoable {
  /** Plugseal's copy. Null when its folder was already gone. */
  trash: TrashEntry | null;
  /** Where in the trash the data is that the originals had when they were adopted. */
  earlierData: string[];
}

/** Names the original's guards that are not among the boundaries to approve. */
export function lostGuards({ guards }: Adoption, approved: { id: string }[]): string[] {
  return guards
    .filter((guard) => !approved.some(({ id }) => id === guard))
    .map(
      (guard) =>
        `${partTitle(guard)} is a guard, and is not approved. It will no longer stop anything.`,
    );
}

export function originalsInWords({ originals, places }: Undoable): string {
  const plugins = originals.map(({ agent, key }) => `${key} in ${agentName(agent)}`);
  return [...plugins, ...places].join(" and ");
}

/** Whether it runs code, holds a secret or has a high finding. */
export function deservesALook({ runsCode, secrets, findings }: Unmanaged): boolean {
  return runsCode || secrets.length > 0 || findings.some(({ severity }) => severity === "high");
}

/** Lower comes first: secrets and high findings, then what runs code, then lesser findings. */
export function concernRank({ runsCode, secrets, findings }: Unmanaged): number {
  const has = (wanted: Finding["severity"]): boolean =>
    findings.some(({ severity }) => severity === wanted);
  const tests = [secrets.length > 0, has("high"), runsCode, has("medium"), true];
  return tests.indexOf(true);
}

export const NOTHING_LOST = "Any that cannot be adopted stays as it is, and goes on working.";

export const SECRET_ACTION = "Its command is not shown, because it seems to hold a secret.";

/** An item's id without the hash of its place. */
export function itemName(id: string): string {
  return id.replace(/@[\da-f]{8}$/, "");
}

/** Such as `Delivered to Claude Code. Partly delivered to Codex.` */
export function deliveredInWords({ deliveries }: Adopted): string {
  const headings = { delivered: "Delivered", partial: "Partly delivered" };
  const groups = new Map<string, AgentId[]>();
  for (const { state, agent } of deliveries) {
    const heading =
      state === "delivered" || state === "partial" ? headings[state] : "Not delivered";
    groups.set(heading, [...(groups.get(heading) ?? []), agent]);
  }
  return [...groups].map(([heading, ids]) => `${heading} to ${agentsInWords(ids)}.`).join(" ");
}

/** The parts that start out ticked. They run today, so adopting without them would stop them. */
export function keptRunning({ boundaries }: Review): Boundary[] {
  return boundaries.filter(({ risks, sealing }) => !risks && sealing?.state !== "unavailable");
}

/** What several share, such as an agent's trust step, is said once. */
export function distinctNotes(adopted: Adopted[]): Hint[] {
  const notes = adopted.flatMap((each) => each.notes);
  return [...new Map(notes.map((note) => [hintText(note), note])).values()];
}
