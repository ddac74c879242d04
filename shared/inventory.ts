import { agentName } from "./agent-names.ts";
import type { AgentId } from "./delivery.ts";
import type { Failure } from "./failure.ts";
import type { Hint } from "./hint.ts";
import type { Finding } from "./review.ts";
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

/** A plugin whose originals are switched off in their agents, so that its adoption can be undone. */
export interface AdoptedPlugin {
  id: string;
  name: string;
  originals: { agent: AgentId; key: string }[];
}

export interface Inventory {
  items: Unmanaged[];
  unreadable: Unreadable[];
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
  extension: Installed;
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

/** An adoption that was undone. */
export interface Returned extends AdoptedPlugin {
  /** Plugseal's copy. Null when its folder was already gone. */
  trash: TrashEntry | null;
  /** Where in the trash the data is that the originals had when they were adopted. */
  earlierData: string[];
}

/** Names the original's guards that are not among the boundaries to approve. */
export function lostGuards({ guards }: Adoption, approved: { id: string }[]): string[] {
  return guards
    .filter((guard) => !approved.some(({ id }) => id === guard))
    .map((guard) => `${guard} is a guard, and is not approved. It will no longer stop anything.`);
}

export function originalsInWords({ originals }: AdoptedPlugin): string {
  return originals.map(({ agent, key }) => `${key} in ${agentName(agent)}`).join(" and ");
}
