import { join, resolve, sep } from "node:path";
import { watch } from "chokidar";
import { isInside } from "../../base/files/inside.ts";
import type { Workspace } from "../../base/workspace.ts";
import { watchDeclared } from "../codework-settings/watch.ts";
import { ledgerPath } from "../ledger.ts";
import { EXTENSIONS_FOLDER, ROOTS } from "./layout.ts";

const SETTLE_MS = 80;
const NOT_HASHED = /[\\/](node_modules|\.git|\.staging-[^\\/]*)[\\/]/;

interface Watched {
  folder: string;
  buildFolder?: string;
}

function watchedFolders({ root }: Workspace): Watched[] {
  const keptByOthers = ROOTS.filter(({ keptBy }) => keptBy !== undefined);
  return [
    { folder: join(root, EXTENSIONS_FOLDER) },
    ...keptByOthers.map(({ folder, keptBy }) => ({
      folder: join(root, folder),
      buildFolder: keptBy?.profile.buildFolder,
    })),
  ];
}

function isHashed({ folder, buildFolder }: Watched, path: string): boolean {
  const below = path.slice(folder.length);
  const foldersInExtension = below.split(sep).slice(2, -1);
  return !NOT_HASHED.test(below) && !foldersInExtension.some((name) => name === buildFolder);
}

/**
 * Calls `onChange` shortly after anything happens to the extensions or the ledger, and returns
 * the function that stops it. An event only says when to hash again; it never decides a status.
 */
export function watchWorkspace(
  workspace: Workspace,
  onChange: () => void,
  onError: (error: unknown) => void,
): () => Promise<void> {
  const watched = watchedFolders(workspace);
  const ledger = ledgerPath(workspace);
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;

  function watchedAround(path: string): Watched | undefined {
    return watched.find(({ folder }) => isInside(folder, path));
  }

  // The folders above these are watched as well, because none need exist yet.
  function matters(path: string): boolean {
    const around = watchedAround(path);
    if (around !== undefined) {
      return isHashed(around, path);
    }
    return watched.some(({ folder }) => isInside(path, folder)) || isInside(path, ledger);
  }

  function schedule(): void {
    if (isStopped) {
      return;
    }
    timer ??= setTimeout(() => {
      timer = undefined;
      declared.refresh();
      onChange();
    }, SETTLE_MS);
  }

  const declared = watchDeclared(workspace, schedule, onError);
  const watcher = watch([workspace.root, workspace.home], {
    ignored: (path) => !matters(resolve(path)),
    ignoreInitial: true,
    followSymlinks: false,
    atomic: false,
  });
  watcher.on("all", schedule).on("ready", schedule).on("error", onError);
  // Chokidar drops an edit that keeps the file's time, and the system's own event does not.
  watcher.on("raw", (_event, path, details) => {
    const { watchedPath = path ?? "" } = details as { watchedPath?: string };
    if (watchedAround(watchedPath) !== undefined) {
      schedule();
    }
  });
  return async () => {
    isStopped = true;
    clearTimeout(timer);
    await Promise.all([watcher.close(), declared.close()]);
  };
}
