import { realpathSync } from "node:fs";
import { Refusal } from "../../../../shared/failure.ts";
import { type CapturedPackage, capturePackage } from "../../formats/package.ts";
import { openLocal } from "../../sources/local.ts";
import { trackedAround } from "../../sources/surroundings.ts";

/** A package in its author's own folder, captured and not yet read. */
export interface Project extends CapturedPackage {
  /** A real path. */
  folder: string;
  folderName: string;
}

export async function openProject(path: string): Promise<Project> {
  const source = openLocal(path);
  const { tree, mode } = source;
  if (mode === "file") {
    throw new Refusal("needs-folder", `${path} is a file.`, "Give the package's folder.");
  }
  const captured = await capturePackage(tree, { tracked: trackedAround(source, "") });
  return { ...captured, folder: realpathSync.native(path), folderName: tree.name };
}
