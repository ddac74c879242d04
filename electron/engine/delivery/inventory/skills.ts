import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import type { Unreadable } from "../../../../shared/inventory.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import { openPackage, type Package } from "../../formats/package.ts";
import { openLocal } from "../../sources/local.ts";
import { Destinations } from "../destinations.ts";
import { type Holder, mergeCopies, type Original, type Wanted } from "./original.ts";
import { findSkillFolders } from "./skill-folders.ts";

async function openSkill(folder: string, folderName: string, stays: boolean): Promise<Package> {
  if (!existsSync(folder)) {
    const message = `It is a link to ${folder}, which does not exist.`;
    throw new Refusal("not-found", message, "Put that folder back, or remove the link.");
  }
  const source = openLocal(folder);
  // As a skill, whatever other manifest it holds: that is what the agents load it as.
  const opened = await openPackage(source.tree, { kind: "skill", folderName });
  return stays ? { ...opened, origin: source.originOf("") } : opened;
}

async function readSkill(
  destinations: Destinations,
  folder: string,
  name: string,
  holders: Holder[],
): Promise<Original> {
  const original: Original = {
    kind: "skill",
    name,
    description: "",
    holders,
    stamp: "",
    secrets: [],
    values: new Map(),
    dropped: [],
  };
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
