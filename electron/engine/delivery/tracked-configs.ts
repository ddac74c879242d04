import type { AgentId } from "../../../shared/delivery.ts";
import type { McpConfig, Places } from "../agents/adapter.ts";
import { ADAPTERS } from "../agents/table.ts";
import { GATEWAY } from "../agents/tool-names.ts";
import { inspectEntry } from "../base/config/entry.ts";
import { readConfig } from "../base/config/file.ts";
import { isInside } from "../base/files/inside.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import { personalWorkspace } from "../base/workspace.ts";
import type { Link, OwnedEntry } from "../state/deliveries-schema.ts";
import type { Commits } from "./commits.ts";
import { mainCheckout } from "./git.ts";
import { hookEntries } from "./hook-entries.ts";
import { launcherPath } from "./launcher.ts";
import type { WantedEntry } from "./plan-entries.ts";
import { innerTable } from "./server-tables.ts";
import type { Survey } from "./survey.ts";
import { namesMarketplace } from "./whole/marketplace.ts";

type IsTracked = (file: string) => boolean;

export function usersPlaces({ agent, userFolder }: Link): Places {
  return ADAPTERS[agent].places(personalWorkspace(), userFolder);
}

/** Such a config wins over the tracked one. */
function localServers(
  { workspace }: Survey,
  link: Link,
  isTracked: IsTracked,
): McpConfig | undefined {
  const { root } = workspace;
  const own = ADAPTERS[link.agent].localServers?.(root, mainCheckout(root), link.userFolder);
  return own?.find(({ file }) => !isTracked(file));
}

/** Whether the tracked config has its name for something else, or cannot be read. */
function isHidden(
  { destinations }: Survey,
  { name, entry }: WantedEntry,
  records: OwnedEntry[],
): boolean {
  const { path } = destinations.follow(entry.file);
  try {
    const isOurs = records.some((record) => record.file === path && record.name === name);
    return !isOurs && inspectEntry(readConfig(path), entry) !== "absent";
  } catch (error) {
    expectedFailure(error);
    return true;
  }
}

function movedServer(
  survey: Survey,
  agent: AgentId,
  wanted: WantedEntry,
  config: McpConfig,
): WantedEntry {
  const { file, type, key } = innerTable(config) ?? config;
  const { root, home } = survey.workspace;
  const { relay } = wanted;
  // Other projects and worktrees read a file outside this one too.
  const scope = isInside(root, file) ? ["-C", root] : ["--if-linked", agent];
  const args = ["serve", ...(relay ? [relay.id, relay.server] : []), ...scope];
  const value = ADAPTERS[agent].serverEntry(launcherPath(home), args);
  const path = [...key, relay?.server ?? GATEWAY];
  return { ...wanted, name: path.join("."), entry: { file, type, path, value } };
}

function moved(
  survey: Survey,
  link: Link,
  wanted: WantedEntry,
  isTracked: IsTracked,
  records: OwnedEntry[],
): WantedEntry {
  const { kind, entry } = wanted;
  if (kind === "gateway" || kind === "server") {
    const local = localServers(survey, link, isTracked);
    // The agent would start the project's entry and not the user's. Left there, it is a conflict.
    return local === undefined && isHidden(survey, wanted, records)
      ? wanted
      : movedServer(survey, link.agent, wanted, local ?? usersPlaces(link).gateway);
  }
  // A plugin's switch names no path, and among the user's settings would count in every project.
  const file = namesMarketplace(entry) ? usersPlaces(link).settings : undefined;
  return file === undefined ? wanted : { ...wanted, entry: { ...entry, file } };
}

/**
 * Entries name paths on this computer, so those for a config that git tracks go to one that it
 * does not: the agent's local one, or else the user's.
 */
export function outOfTrackedConfigs(
  survey: Survey,
  wanted: WantedEntry[],
  records: OwnedEntry[],
  commits: Commits,
): WantedEntry[] {
  const isTracked: IsTracked = (file) => {
    const { path } = survey.destinations.follow(file);
    // While git cannot be asked, an entry stays where it is.
    const isInUse = records.some((record) => record.file === path);
    return (
      isInside(survey.workspace.root, path) &&
      (isInUse ? commits.isTracked(path) : commits.mayBeTracked(path))
    );
  };
  const withMovedHooks = new Set<Link>();
  return wanted.flatMap((each) => {
    const link = survey.links.find(({ agent }) => each.agents.includes(agent));
    if (link === undefined || !isTracked(each.entry.file)) {
      return each;
    }
    if (each.kind !== "hook" && each.kind !== "permission") {
      return moved(survey, link, each, isTracked, records);
    }
    // They move as one, since the other file may need more around them.
    const isFirst = !withMovedHooks.has(link);
    withMovedHooks.add(link);
    return isFirst ? hookEntries(survey.workspace, link, "user") : [];
  });
}
