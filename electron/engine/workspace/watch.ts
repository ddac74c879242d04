import { join, resolve } from "node:path";
import { watch } from "chokidar";
import { isInside } from "../files/inside.ts";
import { ledgerPath } from "../trust/ledger.ts";
import { EXTENSIONS_FOLDER } from "./layout.ts";
import type { Workspace } from "./workspace.ts";

const SETTLE_MS = 80;
const NOT_HASHED = /[\\/](node_modules|\.git|\.staging-[^\\/]*)[\\/]/;

/**
 * Calls `onChange` shortly after anything happens to the extensions or the ledger, and returns
 * the function that stops it. An event only says when to hash again; it never decides a status.
 */
export function watchWorkspace(
  workspace: Workspace,
  onChange: () => void,
  onError: (error: unknown) => void,
): () => Promise<void> {
  const extensions = join(workspace.root, EXTENSIONS_FOLDER);
  const ledger = ledgerPath(workspace);
  let timer: NodeJS.Timeout | undefined;

  // The folders above the two are watched as well, because neither need exist yet.
  function matters(path: string): boolean {
    if (isInside(extensions, path)) {
      return !NOT_HASHED.test(path.slice(extensions.length));
    }
    return isInside(path, extensions) || isInside(path, ledger);
  }

  function schedule(): void {
    timer ??= setTimeout(() => {
      timer = undefined;
      onChange();
    }, SETTLE_MS);
  }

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
    if (isInside(extensions, watchedPath)) {
      schedule();
    }
  });
  return () => {
    clearTimeout(timer);
    return watcher.close();
  };
}
