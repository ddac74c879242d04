import { posix } from "node:path";
import type { SkillContribution } from "../../../../shared/extension.ts";
import { createSnapshot, type Snapshot, type UnhashedFile } from "../../base/snapshot/snapshot.ts";
import { textOf } from "../../base/snapshot/text.ts";
import type { Approved, Sealed } from "../../trust/approved.ts";
import { markdownWith } from "./inert.ts";
import { resolvePlaceholders } from "./placeholders.ts";

const MAIN_FILE = "SKILL.md";

/** A skill made of text that had no file of its own. */
export function generatedSkill(name: string, description: string, body: string): Snapshot {
  const text = markdownWith({ name, description: description || name }, body);
  return createSnapshot([{ path: MAIN_FILE, bytes: Buffer.from(text), executable: false }]);
}

function resolved(
  sealed: Approved<Sealed>,
  file: UnhashedFile,
  skill: SkillContribution,
): Uint8Array {
  const text = skill.placeholders && textOf(file.bytes);
  const filled = text && resolvePlaceholders(sealed, text, skill.placeholders);
  return filled === undefined || filled === text ? file.bytes : Buffer.from(filled);
}

/** The skill's folder, byte for byte, but for its placeholders and the letter case of SKILL.md. */
export function skillFolder(
  sealed: Approved<Sealed>,
  name: string,
  skill: SkillContribution,
): Snapshot {
  const { snapshot } = sealed.content;
  if (skill.file === undefined) {
    return generatedSkill(name, skill.description, skill.instructions);
  }
  if (skill.file === MAIN_FILE && skill.placeholders === undefined) {
    return snapshot;
  }
  const prefix = skill.file.slice(0, -posix.basename(skill.file).length);
  const files = [...snapshot.files.values()]
    .filter((file) => file.path.startsWith(prefix))
    .map((file) =>
      file.path === skill.file
        ? { ...file, path: MAIN_FILE, bytes: resolved(sealed, file, skill) }
        : { ...file, path: file.path.slice(prefix.length) },
    );
  return createSnapshot(files);
}
