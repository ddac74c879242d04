import type { AgentId } from "../../../shared/delivery.ts";
import type { McpConfig, Places } from "../agents/adapter.ts";
import { ADAPTERS } from "../agents/table.ts";
import { GATEWAY } from "../agents/tool-names.ts";
import { isInside } from "../base/files/inside.ts";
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

function untrackedServers({ workspace }: Survey, link: Link, isTracked: IsTracked): McpConfig {
  const { root } = workspace;
  const own = ADAPTERS[link.agent].localServers?.(root, mainCheckout(root), link.userFolder);
  const config = own?.find(({ file }) => !isTracked(file)) ?? usersPlaces(link).gateway;
  return innerTable(config) ?? config;
}

function movedServer(
  survey: Survey,
  agent: AgentId,
  wanted: WantedEntry,
  { file, type, key }: McpConfig,
): WantedEntry {
  const { root, home } = survey.workspace;
  const { relay } = wanted;
  // Other projects and worktrees read a file outside this one too.
  const scope = isInside(root, file) ? ["-C", root] : ["--if-linked", agent];
  const args = ["serve", ...(relay ? [relay.id, relay.server] : []), ...scope];
  const value = ADAPTERS[agent].serverEntry(launcherPath(home), args);
  const path = [...key, relay?.server ?? GATEWAY];
  return { ...wanted, name: path.join("."), entry: { file, type, path, value } };
}

function moved(survey: Survey, link: Link, wanted: WantedEntry, isTracked: IsTracked): WantedEntry {
  const { kind, entry } = wanted;
  if (kind === "gateway" || kind === "server") {
    return movedServer(survey, link.agent, wanted, untrackedServers(survey, link, isTracked));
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
    if (each.kind !== "hook") {
      return moved(survey, link, each, isTracked);
    }
    // They move as one, since the other file may need more around them.
    const isFirst = !withMovedHooks.has(link);
    withMovedHooks.add(link);
    return isFirst ? hookEntries(survey.workspace, link, "user") : [];
  });
}
