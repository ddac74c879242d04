import { lstatSync, mkdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import type { ExtensionKind, ExtensionRef } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { exists } from "../../base/files/exists.ts";
import { replaceFile } from "../../base/files/replace-file.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Format } from "../../formats/format.ts";
import { FORMATS } from "../../formats/table.ts";

export const EXTENSIONS_FOLDER = ".codeagent";

const KIND_FOLDERS: Record<ExtensionKind, string> = {
  skill: `${EXTENSIONS_FOLDER}/skills`,
  plugin: `${EXTENSIONS_FOLDER}/plugins`,
};

export const OWN_FOLDERS: string[] = [EXTENSIONS_FOLDER, ...Object.values(KIND_FOLDERS)];

/** A folder that holds one extension in each of its folders. */
export interface Root {
  kind: ExtensionKind;
  folder: string;
  /** The format whose own product keeps this folder. Absent for those that imports go to. */
  keptBy?: Format;
}

/** Of two that hold one id, the first is read, unless the ledger records the other. */
export const ROOTS: Root[] = [
  { kind: "skill", folder: KIND_FOLDERS.skill },
  { kind: "plugin", folder: KIND_FOLDERS.plugin },
  ...FORMATS.flatMap((format) => {
    const { kind, ownFolder: folder } = format;
    return folder === undefined ? [] : [{ kind, folder, keptBy: format }];
  }),
];

export interface Place extends ExtensionRef {
  /** From the workspace's root, `/`-separated. */
  location: string;
}

const GIT_ATTRIBUTES = `# Approvals are for exact bytes, so git must not convert anything here.
* -text
* -ident
`;

/** Where an import goes. What was found in another root has its own `location`. */
export function locationOf({ kind, id }: ExtensionRef): string {
  return `${KIND_FOLDERS[kind]}/${id}`;
}

/** Another product reads its own folder by itself, and has to find each file under its name. */
export function isInOwnFolder(location: string): boolean {
  return location.startsWith(`${EXTENSIONS_FOLDER}/`);
}

export function isInRoot(location: string): boolean {
  return ROOTS.some(({ folder }) => folder === posix.dirname(location));
}

/** A link that arrives with a clone could point Plugseal's writes and removals anywhere. */
function assertRealFolder(workspace: Workspace, folder: string): void {
  let path = workspace.root;
  for (const name of folder.split("/")) {
    path = join(path, name);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats !== undefined && !stats.isDirectory()) {
      const what = stats.isSymbolicLink() ? "a symbolic link" : "not a folder";
      throw new Refusal("unsafe-path", `${path} is ${what}.`, "Replace it with a real folder.");
    }
  }
}

export function assertRealFolders(
  workspace: Workspace,
  folders: string[] = Object.values(KIND_FOLDERS),
): void {
  for (const folder of folders) {
    assertRealFolder(workspace, folder);
  }
}

/** Where someone else's attributes file is in the way, ours goes one folder down and overrides it. */
function protectLineEndings(folders: string[]): void {
  for (const folder of folders) {
    const path = join(folder, ".gitattributes");
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats === undefined) {
      replaceFile(path, GIT_ATTRIBUTES);
      return;
    }
    if (stats.isFile() && /^\* -text\r?$/m.test(readFileSync(path, "utf8"))) {
      return;
    }
  }
}

/** Makes ready to receive an extension, and returns the folder in which to stage it. */
export async function prepareFolders(
  workspace: Workspace,
  { kind, location }: Place,
): Promise<string> {
  const root = posix.dirname(location);
  assertRealFolders(workspace, [root]);
  const staging = join(workspace.root, EXTENSIONS_FOLDER);
  const parent = join(workspace.root, root);
  for (const folder of [staging, parent].filter((each) => !exists(each))) {
    mkdirSync(folder, { recursive: true });
  }
  // Another product's folder gets no file of ours.
  if (root === KIND_FOLDERS[kind]) {
    protectLineEndings([staging, parent]);
  }
  return staging;
}
