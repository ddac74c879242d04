import { dirname } from "node:path";
import type { WorkspaceInfo } from "../../../shared/workspace.ts";

/**
 * How a part gets to an agent.
 * - `plugin`: inside a plugin that the agent loads from Plugseal's marketplace.
 * - `package`: inside a composite plugin's package.
 * - `loose`: as a file or a config entry of its own. For a tool, that is the gateway's.
 */
export type Route = "plugin" | "package" | "loose";

type Loaded = "skill" | "command" | "agent" | "instructions";

/** A part that Plugseal hands to an agent. */
export interface Handed {
  kind: Loaded | "hook" | "server" | "tool" | "prompt" | "other";
  name: string;
  route: Route;
  /** Its plugin's own name, and that of the plugin's entry in the marketplace. */
  plugin?: string;
  entry?: string;
  /** The folders among the agent's skills that its extension has. */
  folders?(): string[];
  /** Whether a loose server has an entry under its own name, and is not in the gateway. */
  hasEntry?: boolean;
  /** A hook's. */
  events?: string[];
}

/** A setting of the agent, or a trust that it lacks, for which it leaves some parts unloaded. */
export interface Restriction {
  cause: "forbidden" | "untrusted";
  reason: string;
  hint: string;
}

/** Says what keeps a part out, if anything does. */
export type Rule = (part: Handed) => Restriction | undefined;

/** One agent in one workspace. */
export interface Scene {
  workspace: WorkspaceInfo;
  /** The agent's user folder. */
  user: string;
  /** The repository's root, which for a worktree is that of the main checkout. */
  repository?: string;
  marketplace: { name: string; folder: string };
  hooksFile?: string;
  /** Plugseal's own entries in that file. */
  hookEntries: { event: string; group: unknown }[];
  /** The command line of the gateway. */
  gateway: string[];
  /** A path as the user is shown it. */
  shown(path: string): string;
}

/** Through the gateway, or a relay that is in the same config. */
export function isThroughConfig({ kind, route }: Handed): boolean {
  return route === "loose" && (kind === "server" || kind === "tool" || kind === "prompt");
}

export function forbidden(reason: string, hint: string): Restriction {
  return { cause: "forbidden", reason, hint };
}

export function untrusted(reason: string, hint: string): Restriction {
  return { cause: "untrusted", reason, hint };
}

/** The folder, and then each one above it. */
export function upFrom(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...upFrom(parent)];
}
