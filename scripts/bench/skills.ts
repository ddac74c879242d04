import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Project } from "./project.ts";

/** Two more files, for a skill of three. */
export const REFERENCES: string[] = ["references/checklist.md", "references/examples.md"];

export function skillName(index: number): string {
  return `skill-${String(index).padStart(4, "0")}`;
}

/** Writes skills of 4 KB a file, no two of them alike, and returns their folder. */
export function writeSkills(source: string, amount: number, otherFiles: string[] = []): string {
  for (let index = 0; index < amount; index++) {
    const name = skillName(index);
    const header = `---\nname: ${name}\ndescription: Explains a change.\n---\n`;
    const body = `Step for ${name}: read the change and say what it is for.\n`.repeat(72);
    for (const file of ["SKILL.md", ...otherFiles]) {
      const path = join(source, name, file);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, file === "SKILL.md" ? header + body : body);
    }
  }
  return source;
}

/** Writes one skill whose other files come to just under `mebibytes`, and returns its folder. */
export function writeLargeSkill(source: string, files: number, mebibytes: number): string {
  const folder = join(writeSkills(source, 1), skillName(0));
  const bytesEach = Math.floor((mebibytes * 1024 * 1024 - 8192) / (files - 1));
  for (let index = 1; index < files; index++) {
    const line = `Note ${index}: read the change and say what it is for.\n`;
    writeFileSync(join(folder, `note-${index}.md`), Buffer.alloc(bytesEach, line));
  }
  return folder;
}

export function importAndEnable(project: Project, source: string): void {
  const { imported }: { imported: { id: string; digest: string }[] } = JSON.parse(
    project.plugseal(["import", source, "--all", "--json"]),
  );
  const digests = imported.map(({ digest }) => digest);
  project.plugseal(["enable", ...imported.map(({ id }) => id), "--accept", ...digests]);
}

export function assertEnabled(project: Project, amount: number): void {
  const { extensions }: { extensions: { status: string }[] } = JSON.parse(
    project.plugseal(["list", "--json"]),
  );
  assert.equal(extensions.filter(({ status }) => status === "enabled").length, amount);
}
