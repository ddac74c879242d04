import type { BuiltInSkill, BundledItem, Catalogue } from "../../../../shared/discovery.ts";
import { openFromSource } from "../../formats/package.ts";
import { openBuiltIn, openBundled } from "../../sources/bundled.ts";
import { BUILT_IN, LISTED } from "../../sources/shelves.ts";
import { examplePrompts } from "./example-prompts.ts";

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
