import { type Dirent, existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { AGENT_IDS, type AgentId } from "../../../../shared/delivery.ts";
import { Refusal } from "../../../../shared/failure.ts";
import type { Unreadable } from "../../../../shared/inventory.ts";
import { ADAPTERS } from "../../agents/table.ts";
import { realTarget } from "../../base/files/real-target.ts";
import { expectedFailure, ifPresent, ifReachable } from "../../base/files/system-error.ts";
import { compareText } from "../../base/snapshot/snapshot.ts";
import type { Workspace } from "../../base/workspace.ts";
import { openPackage, type Package } from "../../formats/package.ts";
import { openLocal } from "../../sources/local.ts";
import { trackedAround } from "../../sources/surroundings.ts";
import { readDeliveries } from "../../state/deliveries.ts";
import { Destinations, shownPath } from "../destinations.ts";
import {
  type Holder,
  mergeCopies,
  type Original,
  unreadOriginal,
  type Wanted,
} from "./original.ts";

const MAX_DEPTH = 4;

/** Each real skills folder, with the agents that read it, by a link or not. */
function skillFolders(workspace: Workspace): Map<string, AgentId[]> {
  const readers = new Map<string, AgentId[]>();
  for (const agent of AGENT_IDS) {
    for (const folder of ADAPTERS[agent].places(workspace).skillFolders) {
      const real = realTarget(folder) ?? folder;
      readers.set(real, [...new Set([...(readers.get(real) ?? []), agent])]);
    }
  }
  return readers;
}

/** A folder that cannot be listed counts as a skill, so that its row says why. */
function isSkill(folder: string): boolean {
  const names = ifReachable(() => readdirSync(folder));
  return names?.some((name) => name.toLowerCase() === "skill.md") ?? true;
}

/** Hidden folders hold an agent's own skills, such as Codex's `.system`. */
function visibleEntries(folder: string): Dirent[] {
  const entries = ifPresent(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
    .sort((a, b) => compareText(a.name, b.name));
}

function linkHolder(path: string, agents: AgentId[]): Holder[] {
  const real = ifReachable(() => realpathSync.native(path));
  const leadsToFile = real !== undefined && !statSync(real).isDirectory();
  const target = real ?? realTarget(path) ?? path;
  return leadsToFile ? [] : [{ type: "link", path, target, agents }];
}

function holdersIn(folder: string, agents: AgentId[], depth: number): Holder[] {
  const deeper = depth < MAX_DEPTH ? agents.filter((agent) => ADAPTERS[agent].nestedSkills) : [];
  return visibleEntries(folder).flatMap((entry): Holder[] => {
    const path = join(folder, entry.name);
    if (entry.isSymbolicLink()) {
      return linkHolder(path, agents);
    }
    if (!entry.isDirectory()) {
      return [];
    }
    if (isSkill(path)) {
      return [{ type: "folder", path, agents }];
    }
    return deeper.length > 0 ? holdersIn(path, deeper, depth + 1) : [];
  });
}

/** A delivered package or plugin keeps its skills in folders below its own. */
function isOwned(owned: Set<string>, path: string): boolean {
  return owned.has(path) || (dirname(path) !== path && isOwned(owned, dirname(path)));
}

/** Each real folder of a skill that Plugseal does not own, with all the places that lead to it. */
function findSkillFolders(workspace: Workspace, unreadable: Unreadable[]): Map<string, Holder[]> {
  const owned = new Set(readDeliveries(workspace).copies.map(({ path }) => path));
  const found = new Map<string, Holder[]>();
  for (const [folder, agents] of skillFolders(workspace)) {
    try {
      for (const holder of holdersIn(folder, agents, 1)) {
        const real = holder.type === "link" ? holder.target : holder.path;
        if (!isOwned(owned, real) && !isOwned(owned, holder.path)) {
          found.set(real, [...(found.get(real) ?? []), holder]);
        }
      }
    } catch (error) {
      const path = shownPath(workspace, folder);
      unreadable.push({ path, agents, error: expectedFailure(error) });
    }
  }
  return found;
}

async function openSkill(folder: string, folderName: string, stays: boolean): Promise<Package> {
  if (!existsSync(folder)) {
    const message = `It is a link to ${folder}, which does not exist.`;
    throw new Refusal("not-found", message, "Put that folder back, or remove the link.");
  }
  const source = openLocal(folder);
  // As a skill, whatever other manifest it holds: that is what the agents load it as.
  const opened = await openPackage(source.tree, {
    kind: "skill",
    folderName,
    tracked: trackedAround(source, ""),
  });
  return stays ? { ...opened, origin: source.originOf("") } : opened;
}

async function readSkill(
  destinations: Destinations,
  folder: string,
  name: string,
  holders: Holder[],
): Promise<Original> {
  const original = unreadOriginal("skill", name, holders);
  try {
    const stays = holders.every(({ type }) => type === "link");
    const content = await openSkill(folder, name, stays);
    const refusals = holders.flatMap(
      ({ path }) => destinations.follow(dirname(path)).refusal ?? [],
    );
    const { description } = content.extension;
    const stamp = content.snapshot.digest;
    return { ...original, description, content, stamp, error: refusals[0]?.toFailure() };
  } catch (error) {
    return { ...original, error: expectedFailure(error) };
  }
}

/** One name at a time, so that the files of all skills are never in memory together. */
export async function* readSkills(
  workspace: Workspace,
  wanted: Wanted,
  unreadable: Unreadable[],
): AsyncGenerator<Original> {
  const namesakes = new Map<string, [string, Holder[]][]>();
  for (const [folder, holders] of findSkillFolders(workspace, unreadable)) {
    const main = holders.find(({ type }) => type === "folder") ?? holders[0];
    const name = basename(main?.path ?? folder);
    if (wanted(name)) {
      namesakes.set(name, [...(namesakes.get(name) ?? []), [folder, holders]]);
    }
  }
  const destinations = new Destinations(workspace);
  for (const [name, folders] of namesakes) {
    const originals: Original[] = [];
    for (const [folder, holders] of folders) {
      originals.push(await readSkill(destinations, folder, name, holders));
    }
    yield* mergeCopies(originals);
  }
}
