/** Vitest's global setup. Unit tests start real guest processes, which run from dist/guests. */
import { existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { build, type Rolldown } from "vite";
import { replaceFile } from "../../electron/engine/base/files/replace-file.ts";
import { DIST } from "../paths.ts";
import { targets } from "./targets.ts";

const BUILD_SCRIPTS = ["bundles.ts", "targets.ts"].map((name) => join(import.meta.dirname, name));

/** A bundle's sources, each with the time of its last change. */
type Sources = Record<string, number | undefined>;

function changedAt(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ctimeMs;
}

/** The guest that holds `effect` takes seconds to build, which one test file should not wait for. */
function isFresh(list: string): boolean {
  if (!existsSync(list)) {
    return false;
  }
  const sources: Sources = JSON.parse(readFileSync(list, "utf8"));
  return Object.entries(sources).every(([path, time]) => changedAt(path) === time);
}

/** Each file is replaced in one step, since another run of the tests may be starting it. */
export async function setup(): Promise<void> {
  const folder = join(DIST, "guests");
  mkdirSync(folder, { recursive: true });
  for (const bundle of targets.guests.bundles()) {
    const [name] = Object.keys(bundle.build?.rolldownOptions?.input ?? {});
    const list = join(folder, `${name}.sources.json`);
    if (isFresh(list)) {
      continue;
    }
    const built = await build({ ...bundle, build: { ...bundle.build, write: false } });
    const paths = [...BUILD_SCRIPTS];
    for (const file of (built as Rolldown.RolldownOutput).output) {
      const content = file.type === "chunk" ? file.code : Buffer.from(file.source);
      replaceFile(join(folder, file.fileName), content);
      paths.push(join(folder, file.fileName), ...(file.type === "chunk" ? file.moduleIds : []));
    }
    const sources = paths.filter(isAbsolute).map((path) => [path, changedAt(path)]);
    replaceFile(list, JSON.stringify(Object.fromEntries(sources)));
  }
}
