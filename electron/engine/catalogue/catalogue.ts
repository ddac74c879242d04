import { join } from "node:path";
import type { BuiltInSkill, BundledItem, Catalogue } from "../../../shared/discovery.ts";
import { Refusal } from "../../../shared/failure.ts";
import { openFromSource } from "../formats/package.ts";
import { INSTALLATION_ROOT } from "../installation.ts";
import { folderTree } from "../sources/folder-tree.ts";
import type { Source } from "../sources/source.ts";
import { examplePrompts } from "./example-prompts.ts";
import { BUILT_IN, IMPORTABLE, LISTED, type Shelf } from "./table.ts";

function openFromShelf(shelf: Shelf, id: string, what: string): Source {
  const folder = shelf.get(id);
  if (folder === undefined) {
    throw new Refusal(
      "not-found",
      `There is no ${what} named "${id}".`,
      "To see what ships with Plugseal, run: plugseal browse",
    );
  }
  return {
    tree: folderTree(join(INSTALLATION_ROOT, folder)),
    mode: "folder",
    originOf: () => ({ type: "bundled", id }),
  };
}

/** The source behind `bundled:<id>`. */
export function openBundled(id: string): Source {
  return openFromShelf(IMPORTABLE, id, "bundled extension");
}

/** The source behind `builtin:<name>`. */
export function openBuiltIn(name: string): Source {
  return openFromShelf(BUILT_IN, name, "built-in skill");
}

async function readBuiltIn(id: string): Promise<BuiltInSkill> {
  const { extension } = await openFromSource(openBuiltIn(id), "");
  const { name, description, contributions } = extension;
  const skill = contributions.find((contribution) => contribution.kind === "skill");
  if (skill === undefined) {
    throw new Error(`builtin:${id} is not a skill.`);
  }
  const { instructions } = skill;
  const examples = examplePrompts(instructions);
  return { id: `builtin:${id}`, name, description, instructions, examples };
}

async function readBundled(id: string): Promise<BundledItem> {
  const { extension } = await openFromSource(openBundled(id), "");
  const { kind, format, name, description } = extension;
  return { kind, id, format, name, description };
}

export async function readCatalogue(): Promise<Catalogue> {
  return {
    builtIn: await Promise.all([...BUILT_IN.keys()].map(readBuiltIn)),
    bundled: await Promise.all([...LISTED.keys()].map(readBundled)),
  };
}
