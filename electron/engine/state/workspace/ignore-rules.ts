import { lstatSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { suggest } from "../../../../shared/hint.ts";
import { replaceFile } from "../../base/files/replace-file.ts";
import { findRepository, ignoredIn } from "../../base/git-repository.ts";
import { announce } from "../../base/notices.ts";
import { withoutLitter } from "../../base/snapshot/earlier-digest.ts";
import { looksPrivate } from "../../base/snapshot/git-settings.ts";
import type { Workspace } from "../../base/workspace.ts";
import { foldersAbove } from "../../formats/paths.ts";
import { captureInstalled, installedForm } from "./installed.ts";
import { EXTENSIONS_FOLDER, isInOwnFolder } from "./layout.ts";
import type { Slot } from "./slots.ts";

const HEADING = "# A locked extension is committed whole, whatever the project's rules ignore.\n";

/** Paths start at the workspace's root. */
interface Contents {
  slot: Slot;
  files: string[];
  folders: string[];
}

async function contentsOf(workspace: Workspace, slot: Slot): Promise<Contents> {
  const { snapshot } = await captureInstalled(workspace, slot);
  const names = [...installedForm(withoutLitter(snapshot), slot).files.keys()];
  const folders = [...new Set(names.flatMap(foldersAbove))].filter((name) => name !== "");
  const placed = (name: string): string => posix.join(slot.location, name);
  return { slot, files: names.map(placed), folders: folders.map(placed) };
}

function patternOf(path: string): string {
  return path.slice(EXTENSIONS_FOLDER.length).replace(/[\\*?[\] ]/g, "\\$&");
}

function addRules(workspace: Workspace, rules: string[]): void {
  const path = join(workspace.root, EXTENSIONS_FOLDER, ".gitignore");
  const stats = lstatSync(path, { throwIfNoEntry: false });
  // A link that came with a clone could lead anywhere.
  if (stats !== undefined && !stats.isFile()) {
    return;
  }
  const text = stats === undefined ? HEADING : readFileSync(path, "utf8");
  const present = new Set(text.split(/\r?\n/));
  const lines = rules.filter((rule) => !present.has(rule)).map((rule) => `${rule}\n`);
  if (lines.length > 0) {
    replaceFile(path, text.replace(/(?<=[^\n])$/, "\n") + lines.join(""));
  }
}

function tellOfPrivate({ id }: Slot, paths: string[]): void {
  announce({
    code: "not-verified",
    message: `Git ignores ${paths.join(", ")}, which may be secret, so a checkout will lack a part of ${id}.`,
    hint: suggest("Take it out of the extension, or commit it with `git add -f`.", "verify"),
  });
}

/**
 * A project's `dist/` or `*.log` would keep a part of an imported extension out of a commit. Each
 * exception names one path, so whatever is put there later stays ignored. An extension whose whole
 * folder is ignored is left so, and a folder that the user wrote follows the user's rules.
 */
export async function keepWholeInCommits(workspace: Workspace, slots: Slot[]): Promise<void> {
  const repository = workspace.personal ? undefined : findRepository(workspace.root);
  if (repository === undefined) {
    return;
  }
  const all: Contents[] = [];
  for (const slot of slots.filter(
    (each) => isInOwnFolder(each.location) && each.record?.imported,
  )) {
    all.push(await contentsOf(workspace, slot));
  }
  const inRoot = (path: string): string => join(workspace.root, path);
  const paths = all.flatMap(({ slot, files, folders }) => [slot.location, ...folders, ...files]);
  const ignored = ignoredIn(repository, paths.map(inRoot));
  const isIgnored = (path: string): boolean => ignored.has(inRoot(path));
  const rules: string[] = [];
  for (const { slot, files, folders } of all) {
    if (isIgnored(slot.location) || files.every(isIgnored)) {
      continue;
    }
    const secret = files.filter((path) => isIgnored(path) && looksPrivate(path));
    // Everything in an ignored folder was ignored with it.
    const opened = folders.filter(isIgnored).sort();
    rules.push(
      ...opened.flatMap((path) => [`!${patternOf(path)}/`, `${patternOf(path)}/*`]),
      ...files
        .filter((path) => isIgnored(path) && !looksPrivate(path))
        .map((path) => `!${patternOf(path)}`),
    );
    if (secret.length > 0) {
      tellOfPrivate(slot, secret);
    }
  }
  addRules(workspace, rules);
}
