import { EventEmitter, once } from "node:events";
import { join, relative } from "node:path";
import { watch } from "chokidar";
import { isInside } from "../../base/files/inside.ts";
import { SOURCE_FOLDER } from "./compile.ts";

const SETTINGS = ["plugin.toml", "asconfig.json", "tsconfig.json", "package.json"];
/** An entrypoint, also under the name that it has while it is written. */
const ARTIFACT = /\.(wasm|mjs)(\.\d+)?$/;

/** Only inputs are watched, or each build would start the next. */
function isInput(folder: string, path: string): boolean {
  if (isInside(join(folder, SOURCE_FOLDER), path)) {
    return !ARTIFACT.test(path);
  }
  const name = relative(folder, path).toLowerCase();
  return name === "" || SETTINGS.includes(name);
}

/**
 * Calls `rebuild` at once, and again when the source has changed and then been still for
 * `debounceMs`. Builds never overlap. Ends with the signal, or when `rebuild` throws.
 */
export async function rebuildOnChange(
  folder: string,
  debounceMs: number,
  signal: AbortSignal,
  rebuild: () => Promise<void>,
): Promise<void> {
  const watcher = watch(folder, {
    ignored: (path) => !isInput(folder, path),
    ignoreInitial: true,
    followSymlinks: false,
  });
  const clock = new EventEmitter();
  let timer: NodeJS.Timeout | undefined;
  let isDue = true;
  let fault: unknown;

  function settle(): void {
    isDue = true;
    clock.emit("due");
  }

  watcher.on("all", () => {
    isDue = false;
    clearTimeout(timer);
    timer = setTimeout(settle, debounceMs);
  });
  watcher.on("error", (error) => {
    fault = error;
    settle();
  });
  try {
    await once(watcher, "ready", { signal });
    while (!signal.aborted) {
      if (!isDue) {
        await once(clock, "due", { signal });
      }
      if (fault !== undefined) {
        throw fault;
      }
      isDue = false;
      await rebuild();
    }
  } catch (error) {
    if (!signal.aborted) {
      throw error;
    }
  } finally {
    clearTimeout(timer);
    await watcher.close();
  }
}
