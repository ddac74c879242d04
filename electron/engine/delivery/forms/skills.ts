import { posix } from "node:path";
import type { OmittedPart } from "../../../../shared/delivery.ts";
import type { SkillContribution } from "../../../../shared/extension.ts";
import { withoutLitter } from "../../base/snapshot/earlier-digest.ts";
import { createSnapshot, type Snapshot, type UnhashedFile } from "../../base/snapshot/snapshot.ts";
import { textOf } from "../../base/snapshot/text.ts";
import { MAX_DESCRIPTION } from "../../formats/portable-skill.ts";
import type { Approved, Sealed } from "../../trust/approved.ts";
import { markdownWith } from "./inert.ts";
import { resolvePlaceholders } from "./placeholders.ts";
import { type Moves, relinked, renamed } from "./references.ts";
import { repairedSkill } from "./repair.ts";

export const MAIN_FILE = "SKILL.md";

export interface SkillChanges {
  /** Whether SKILL.md is made to parse in every agent, and to give the name. */
  repair?: boolean;
  moves?: Moves;
  /** Set if its files stay among the plugin's others, so that its paths still hold. */
  inPlace?: boolean;
}

export interface SkillFolder {
  snapshot: Snapshot;
  omissions: OmittedPart[];
}

/** A skill made of text that had no file of its own. */
export function generatedSkill(name: string, description: string, body: string): Snapshot {
  const text = markdownWith({ name, description: description || name }, body, {
    description: MAX_DESCRIPTION,
  });
  return createSnapshot([{ path: MAIN_FILE, bytes: Buffer.from(text), executable: false }]);
}

/** With its closing slash, or empty. */
export function folderOf(file: string): string {
  return file.slice(0, -posix.basename(file).length);
}

/** The skill's folder, byte for byte, but for `changes`, placeholders and the case of SKILL.md. */
export function skillFolder(
  sealed: Approved<Sealed>,
  name: string,
  skill: SkillContribution,
  { repair, moves, inPlace }: SkillChanges = {},
): SkillFolder {
  const { snapshot } = sealed.content;
  const omissions: OmittedPart[] = [];
  const filled = (text: string): string => resolvePlaceholders(sealed, text, skill.placeholders);
  if (skill.file === undefined) {
    const body = filled(moves ? renamed(skill.instructions, moves) : skill.instructions);
    return { snapshot: generatedSkill(name, skill.description, body), omissions };
  }
  // Codex skips a file that starts with one.
  const hasBom = snapshot.files.get(skill.file)?.bytes[0] === 0xef;
  const isRepaired = repair && (skill.needsRepair || hasBom || skill.name !== name);
  if (skill.file === MAIN_FILE && skill.placeholders === undefined && !isRepaired) {
    return { snapshot: withoutLitter(snapshot), omissions };
  }
  const folder = folderOf(skill.file);

  function moved(text: string, path: string): string {
    if (moves === undefined) {
      return text;
    }
    const named = /\.md$/i.test(path) ? renamed(text, moves) : text;
    return inPlace ? named : relinked(sealed, named, path, folder, moves);
  }

  function mainText(text: string): string {
    if (!isRepaired) {
      return filled(text);
    }
    const description = moves ? renamed(skill.description, moves) : skill.description;
    const repaired = repairedSkill(filled(text), name, { ...skill, description });
    omissions.push(...repaired.omissions);
    return repaired.text;
  }

  function copied(file: UnhashedFile): UnhashedFile {
    const isMain = file.path === skill.file;
    const saved = isMain || moves ? textOf(file.bytes) : undefined;
    const text = saved && (isMain ? mainText(moved(saved, file.path)) : moved(saved, file.path));
    const isSame = text === undefined || (text === saved && !(isMain && isRepaired));
    return {
      path: isMain ? MAIN_FILE : file.path.slice(folder.length),
      bytes: isSame ? file.bytes : Buffer.from(text),
      executable: file.executable,
    };
  }

  const files = [...snapshot.files.values()].filter(({ path }) => path.startsWith(folder));
  return { snapshot: createSnapshot(files.map(copied)), omissions };
}
