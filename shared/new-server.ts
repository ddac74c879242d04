import type { Installed } from "./workspace.ts";

/** The forms of a registry's server that Plugseal can start. */
export type RegistryWay = "npm" | "remote" | "pypi" | "oci";

export interface RegistryServer {
  /** Such as `io.github.acme/notes`. */
  name: string;
  title?: string;
  description: string;
  version: string;
  /** The first is taken unless another is asked for. */
  ways: RegistryWay[];
  deprecated: boolean;
}

export interface RegistrySearch {
  servers: RegistryServer[];
  hasMore: boolean;
}

/** What adding a server does besides installing its plugin. It names fields, and holds no value. */
export interface ServerAddition {
  server: string;
  vaulted: string[];
  needed: string[];
  notes: string[];
}

export interface AddedServer extends ServerAddition {
  extension: Installed;
  /** Whether its boundary was approved with it. */
  approved: boolean;
}

export function additionNotes({ vaulted, needed, notes }: ServerAddition): string[] {
  return [
    ...(vaulted.length > 0 ? [`Goes into the vault: ${vaulted.join(", ")}.`] : []),
    ...(needed.length > 0 ? [`To fill in once it is added: ${needed.join(", ")}.`] : []),
    ...notes,
  ];
}
