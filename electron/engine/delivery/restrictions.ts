import { basename, dirname } from "node:path";
import { forbidden, type Rule, type Scene } from "../agents/restriction.ts";
import { ADAPTERS } from "../agents/table.ts";
import { GATEWAY } from "../agents/tool-names.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Link } from "../state/deliveries-schema.ts";
import { hooksSwitchedOff } from "./cautions.ts";
import { shownPath } from "./destinations.ts";
import { findRepository } from "./git.ts";
import { hookRegistrations } from "./hook-entries.ts";
import { launcherPath } from "./launcher.ts";
import { marketplaceFolder, marketplaceName } from "./whole/names.ts";

function mainCheckout(folder: string): string | undefined {
  const repository = findRepository(folder);
  const shared = repository && dirname(dirname(repository.excludeFile));
  return shared !== undefined && basename(shared) === ".git" ? dirname(shared) : repository?.top;
}

function sceneOf(workspace: Workspace, link: Link): Scene {
  const { root, personal, home } = workspace;
  return {
    workspace,
    user: link.userFolder,
    repository: personal ? undefined : mainCheckout(root),
    marketplace: { name: marketplaceName(workspace), folder: marketplaceFolder(workspace) },
    hookEntries: hookRegistrations(workspace, link.agent, link),
    gateway: [launcherPath(home), "serve", ...(personal ? [] : ["-C", root])],
    shown: (path) => shownPath(workspace, path),
  };
}

function hookSwitch(workspace: Workspace, link: Link): Rule {
  const off = hooksSwitchedOff(workspace, link);
  return ({ kind, route }) =>
    off && kind === "hook" && route === "loose" ? forbidden(off.message, off.hint) : undefined;
}

/** Reads the agent's own files. What it forbids comes first, since trust would not end that. */
export function restrictionsOf(workspace: Workspace, link: Link): Rule {
  const { policy, folderTrust, hookTrust } = ADAPTERS[link.agent];
  const scene = sceneOf(workspace, link);
  const rules = [
    hookSwitch(workspace, link),
    policy?.(scene),
    workspace.personal ? undefined : folderTrust?.(scene),
    hookTrust?.(scene),
  ];
  return (part) => rules.map((rule) => rule?.(part)).find(Boolean);
}

/** Whether the agent still waits for trust in the folder, and in Plugseal's own hooks. */
export function awaitedTrust(
  workspace: Workspace,
  link: Link,
): { folder: boolean; hooks: boolean } {
  const { folderTrust, hookTrust } = ADAPTERS[link.agent];
  const scene = sceneOf(workspace, link);
  const events = scene.hookEntries.map(({ event }) => event);
  const own = { name: GATEWAY, route: "loose" } as const;
  return {
    folder: folderTrust?.(scene)({ ...own, kind: "server" }) !== undefined,
    hooks: hookTrust?.(scene)({ ...own, kind: "hook", events }) !== undefined,
  };
}
