import { forbidden, type Rule, type Scene } from "../agents/restriction.ts";
import { ADAPTERS } from "../agents/table.ts";
import { GATEWAY } from "../agents/tool-names.ts";
import { isInside } from "../base/files/inside.ts";
import type { Workspace } from "../base/workspace.ts";
import { readDeliveries } from "../state/deliveries.ts";
import type { Link } from "../state/deliveries-schema.ts";
import { hooksSwitchedOff } from "./cautions.ts";
import { shownPath } from "./destinations.ts";
import { mainCheckout } from "./git.ts";
import { hookRegistrations, hooksFile } from "./hook-entries.ts";
import { launcherPath } from "./launcher.ts";
import { inheritedFrom } from "./main-checkout.ts";
import { marketplaceFolder, marketplaceName } from "./whole/names.ts";

/** Where they were last written, which is the user's file if git tracks the project's. */
function hooksOf(workspace: Workspace, link: Link): Pick<Scene, "hooksFile" | "hookEntries"> {
  const written = readDeliveries(workspace).entries.find(
    ({ kind, agents }) => kind === "hook" && agents.includes(link.agent),
  );
  const isMoved = !workspace.personal && written && !isInside(workspace.root, written.file);
  const level = isMoved ? "user" : "own";
  return {
    hooksFile: hooksFile(workspace, link, level),
    hookEntries: hookRegistrations(workspace, link.agent, level),
  };
}

function sceneOf(workspace: Workspace, link: Link): Scene {
  const { root, personal, home } = workspace;
  return {
    workspace,
    user: link.userFolder,
    repository: personal ? undefined : mainCheckout(root),
    marketplace: { name: marketplaceName(workspace), folder: marketplaceFolder(workspace) },
    ...hooksOf(inheritedFrom(workspace, link.agent) ?? workspace, link),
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
