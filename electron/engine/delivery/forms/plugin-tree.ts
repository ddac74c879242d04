import { posix } from "node:path";
import type { OmittedPart } from "../../../../shared/delivery.ts";
import type { Contribution, SkillContribution } from "../../../../shared/extension.ts";
import { foldName } from "../../base/snapshot/portable-name.ts";
import { createSnapshot, type Snapshot, type UnhashedFile } from "../../base/snapshot/snapshot.ts";
import { slugId } from "../../formats/id.ts";
import { CODEX_MANIFEST } from "../../formats/manifests.ts";
import { foldersAbove } from "../../formats/paths.ts";
import type { Approved, Sealed } from "../../trust/approved.ts";
import { inertTree, jsonFile } from "../whole/tree.ts";
import { commandAsSkill, promptOf } from "./prompts.ts";
import type { Moves } from "./references.ts";
import { type SkillFolder, skillFolder } from "./skills.ts";

/** How many folders below a plugin's own Codex still looks for a skill. */
const MAX_DEPTH = 5;
const MAX_NAME = 64;

/** A skill to Codex, or a manifest, which would give the skills below it another plugin's name. */
const LOADED = /(?:^|\/)(?:skill\.md|\.[a-z]+-plugin(?:\/.*)?)$/s;

export function pluginName({ id, content }: Approved<Sealed>): string {
  return content.extension.tree?.name ?? id;
}

/** Its folder within the plugin, if Codex finds it there. It skips hidden folders. */
function ownPlace({ content }: Approved<Sealed>, { file }: SkillContribution): string | undefined {
  const { tree } = content.extension;
  if (tree === undefined || file === undefined) {
    return undefined;
  }
  const place = posix.dirname(file).slice(tree.folder === "" ? 0 : tree.folder.length + 1);
  const steps = place.split("/");
  return steps.length > MAX_DEPTH || steps.some((step) => step.startsWith(".")) ? undefined : place;
}

/** `<plugin>:` goes before it, so the author's own will do unless it is too long. */
function skillName(name: string): string {
  return name.length > MAX_NAME ? slugId(name) : name;
}

/**
 * The author's files with nothing in them that runs, under a manifest that makes Codex name each
 * skill `<plugin>:<skill>`. It has no commands, so these become skills too.
 */
export function pluginTree(
  sealed: Approved<Sealed>,
  approved: Contribution[],
  moves: Moves,
): SkillFolder {
  const files = new Map<string, UnhashedFile>();
  const taken = new Set<string>();
  const omissions: OmittedPart[] = [];

  function add(file: UnhashedFile): void {
    const path = foldName(file.path);
    files.set(path, file);
    for (const each of [path, ...foldersAbove(path)]) {
      taken.add(each);
    }
  }

  function addFolder(place: string, snapshot: Snapshot): void {
    for (const file of snapshot.files.values()) {
      add({ ...file, path: `${place}/${file.path}` });
    }
  }

  function freePlace(name: string): string {
    let place = `skills/${slugId(name)}`;
    for (let count = 2; taken.has(foldName(place)); count++) {
      place = `skills/${slugId(name)}-${count}`;
    }
    return place;
  }

  for (const file of inertTree(sealed).files.values()) {
    if (!LOADED.test(foldName(file.path))) {
      add(file);
    }
  }
  const skills = approved.filter((each) => each.kind === "skill");
  const places = new Map(skills.map((skill) => [skill, ownPlace(sealed, skill)]));
  // Those that stay go first, so that their places are taken.
  const ordered = skills.toSorted((a, b) => Number(!places.get(a)) - Number(!places.get(b)));
  for (const skill of ordered) {
    const place = places.get(skill);
    const changes = { repair: true, moves, inPlace: place !== undefined };
    const folder = skillFolder(sealed, skillName(skill.name), skill, changes);
    addFolder(place ?? freePlace(skill.name), folder.snapshot);
    omissions.push(...folder.omissions);
  }
  const names = new Set(skills.map(({ name }) => slugId(name)));
  for (const command of approved.filter((each) => each.kind === "command")) {
    const name = names.has(slugId(command.name)) ? `command-${command.name}` : command.name;
    addFolder(freePlace(name), commandAsSkill(promptOf(sealed, skillName(name), command, moves)));
  }
  add(jsonFile(CODEX_MANIFEST, { name: pluginName(sealed) }));
  return { snapshot: createSnapshot([...files.values()]), omissions };
}
