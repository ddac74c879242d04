import { lstatSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ExtensionKind, ExtensionRef } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import type { Workspace } from "./workspace.ts";

export const EXTENSIONS_FOLDER = ".codeagent";

export const KIND_FOLDERS: Record<ExtensionKind, string> = {
  skill: `${EXTENSIONS_FOLDER}/skills`,
  plugin: `${EXTENSIONS_FOLDER}/plugins`,
};

export const OWN_FOLDERS: string[] = [EXTENSIONS_FOLDER, ...Object.values(KIND_FOLDERS)];

const GIT_ATTRIBUTES = `# Approvals are for exact bytes, so git must not convert line endings here.
* -text
`;

export function locationOf({ kind, id }: ExtensionRef): string {
  return `${KIND_FOLDERS[kind]}/${id}`;
}

export function exists(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

/** A link that arrives with a clone could point Plugseal's writes and removals anywhere. */
export function assertRealFolders(workspace: Workspace): void {
  for (const folder of OWN_FOLDERS) {
    const path = join(workspace.root, folder);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats !== undefined && !stats.isDirectory()) {
      const what = stats.isSymbolicLink() ? "a symbolic link" : "not a folder";
      throw new Refusal("unsafe-path", `${path} is ${what}.`, "Replace it with a real folder.");
    }
  }
}

/** Where someone else's attributes file is in the way, ours goes one folder down and overrides it. */
function protectLineEndings(folders: string[]): void {
  for (const folder of folders) {
    const path = join(folder, ".gitattributes");
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats === undefined) {
      writeFileSync(path, GIT_ATTRIBUTES, { flag: "wx" });
      return;
    }
    if (stats.isFile() && /^\* -text\r?$/m.test(readFileSync(path, "utf8"))) {
      return;
    }
  }
}

/** Makes ready to receive an extension, and returns the folder in which to stage it. */
export function prepareFolders(workspace: Workspace, kind: ExtensionKind): string {
  const parent = join(workspace.root, EXTENSIONS_FOLDER);
  const kindFolder = join(workspace.root, KIND_FOLDERS[kind]);
  mkdirSync(kindFolder, { recursive: true });
  protectLineEndings([parent, kindFolder]);
  return parent;
}
