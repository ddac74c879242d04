import { homedir } from "node:os";
import { join } from "node:path";
import type { Workspace } from "../../base/workspace.ts";

export interface RulesLocation {
  kind: "permissions" | "config" | "sandbox";
  /** A project's file is named from its root, and the user's by its path. */
  name: string;
  path: string;
  origin: "user" | "project";
}

const KINDS = ["permissions", "config", "sandbox"] as const;

/** Plugseal's own `config.toml`, the only rules file that it writes. */
export function ownConfig(workspace: Workspace): RulesLocation {
  const path = join(workspace.home, "config.toml");
  return { kind: "config", name: path, path, origin: "user" };
}

/** Personal has none: the `.cortex` at its root is the user's. */
export function projectLocations(workspace: Workspace): RulesLocation[] {
  return (workspace.personal ? [] : KINDS).map((kind) => {
    const name = `.cortex/${kind}.toml`;
    return { kind, name, path: join(workspace.root, name), origin: "project" };
  });
}

/** In the order in which their rules are tried. */
export function rulesLocations(workspace: Workspace): RulesLocation[] {
  const atHome = KINDS.map((kind): RulesLocation => {
    const path = join(homedir(), ".cortex", `${kind}.toml`);
    return { kind, name: path, path, origin: "user" };
  });
  return [...projectLocations(workspace), ownConfig(workspace), ...atHome];
}
