import { statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type FSWatcher, watch } from "chokidar";
import { exists } from "../../base/files/exists.ts";
import { isInside } from "../../base/files/inside.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import { PACKAGE_JSON } from "../../formats/node-package.ts";
import { homeFolder, SETTINGS_FOLDER, SETTINGS_NAMES, settingsFiles } from "./settings-file.ts";
import { ownModules } from "./slots.ts";

const NOT_HASHED = /[\\/](node_modules|\.git)([\\/]|$)/;

export interface DeclaredWatch {
  /** Looks again at what is declared and imported, which any change may have altered. */
  refresh(): void;
  close(): Promise<void>;
}

/** What cannot be read has a row that says why, and is watched as far as it is known. */
async function orNone(find: () => string[] | Promise<string[]>): Promise<string[]> {
  try {
    return await find();
  } catch (error) {
    expectedFailure(error);
    return [];
  }
}

async function pathsToWatch(workspace: Workspace): Promise<string[]> {
  const folders = [workspace.root, homeFolder()].map((each) => join(each, SETTINGS_FOLDER));
  const paths = [
    ...folders.flatMap((folder) => SETTINGS_NAMES.map((name) => join(folder, name))),
    ...settingsFiles(workspace).map(({ path }) => path),
  ];
  const modules = await orNone(() =>
    ownModules(workspace).flatMap(({ spec }) => (spec.type === "local" ? [spec.identity] : [])),
  );
  for (const module of modules) {
    const { pathsInPlace } = await import("../../formats/in-place.ts");
    const gathered = await orNone(() => pathsInPlace(module));
    // A folder that cannot be read may be far too large to watch.
    const isFolder = statSync(module, { throwIfNoEntry: false })?.isDirectory();
    paths.push(...gathered, isFolder ? join(module, PACKAGE_JSON) : module);
  }
  return [...new Set(paths)];
}

function existingFolderAbove(path: string): string {
  const folder = dirname(path);
  return exists(folder) || folder === path ? folder : existingFolderAbove(folder);
}

function watchPaths(paths: string[]): FSWatcher {
  const matters = (path: string): boolean =>
    paths.some(
      (each) =>
        isInside(path, each) || (isInside(each, path) && !NOT_HASHED.test(path.slice(each.length))),
    );
  return watch([...new Set(paths.map(existingFolderAbove))], {
    ignored: (path) => !matters(resolve(path)),
    ignoreInitial: true,
    followSymlinks: false,
    atomic: false,
  });
}

/** Watches the settings, and the local files that they declare, wherever those are. */
export function watchDeclared(
  workspace: Workspace,
  onChange: () => void,
  onError: (error: unknown) => void,
): DeclaredWatch {
  let watched: { paths: string[]; watcher: FSWatcher } | undefined;
  let pending = Promise.resolve();
  let isClosed = false;

  async function follow(): Promise<void> {
    const paths = await pathsToWatch(workspace);
    if (isClosed || isDeepStrictEqual(paths, watched?.paths)) {
      return;
    }
    await watched?.watcher.close();
    const watcher = watchPaths(paths).on("all", onChange).on("error", onError);
    watched = { paths, watcher: watcher.on("ready", onChange) };
  }

  function refresh(): void {
    pending = pending.then(follow).catch(onError);
  }

  refresh();
  return {
    refresh,
    async close(): Promise<void> {
      isClosed = true;
      await pending;
      await watched?.watcher.close();
    },
  };
}
