/** Finds the configuration in what confined code can change, and closes it. */
import { lstatSync, readlinkSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { canGuardNames } from "../../base/confine/name-guard.ts";
import type { View } from "../../base/confine/view.ts";
import { isInside } from "../../base/files/inside.ts";
import { realTarget } from "../../base/files/real-target.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import { ANYWHERE, indexOf, RUN_LATER } from "../tools/protected-names.ts";
import { type Place, protectedPlaces } from "../tools/protected-places.ts";
import { restrict } from "./closed.ts";
import { Configuration, SHARED_FOLDER } from "./configuration.ts";
import { gitPlaces } from "./git-places.ts";
import { namesIn } from "./programs.ts";
import type { Scope } from "./view.ts";

const NAMES = indexOf([...ANYWHERE, ...RUN_LATER]);
/** No name counts in one that the user has opened, or git could not work there. */
const GIT_FOLDER = /\.git(\/|$)/;
const MAX_LINKS = 40;

/** Whether the warden runs the code. Without one, only mounts protect, and only what is there. */
export function isWarded(): boolean {
  return process.platform === "linux" && canGuardNames();
}

export function configurationPlaces({ project, home }: Scope): Place[] {
  return protectedPlaces({ root: project, home }, NAMES);
}

/** Where a path leads, and each link on the way, which could be made to lead elsewhere. */
function wayOf(path: string, left: number = MAX_LINKS): string[] {
  const real = realTarget(path);
  for (let step = path; real !== path && left > 0 && dirname(step) !== step; step = dirname(step)) {
    if (ifReachable(() => lstatSync(step))?.isSymbolicLink()) {
      const folder = realTarget(dirname(step)) ?? dirname(step);
      const onward = resolve(folder, readlinkSync(step), `.${path.slice(step.length)}`);
      return [join(folder, basename(step)), ...wayOf(onward, left - 1)];
    }
  }
  return [real ?? path];
}

/** What is there gets a rule of its own. What is not is left to `view.guarded`. */
export function closeConfiguration(view: View, scope: Scope, found: Place[], kept: string[]): void {
  const opened = scope.access.write.filter((path) => realTarget(path) === path);
  const roots = [scope.project, ...opened.filter((path) => !GIT_FOLDER.test(path))];
  const writable = view.rules().flatMap(({ path, mode }) => (mode === "write" ? [path] : []));
  const own = [...new Set([...writable, ...opened])].filter((path) => !roots.includes(path));
  const known = found.flatMap(({ knownAs, real }) => [
    real,
    ...(knownAs === real ? [] : wayOf(knownAs)),
  ]);
  const paths = new Set([...known, ...gitPlaces(found).flatMap((path) => wayOf(path))]);
  const places = [...paths].filter((path) => view.canChange(path) && !kept.includes(path));
  const isShared = (path: string): boolean =>
    basename(path) === SHARED_FOLDER &&
    found.some(({ knownAs, real }) => knownAs === path && real === path);
  const closed = view.rules().filter(({ mode }) => mode !== "write");
  view.guarded = {
    roots,
    own,
    places: [...places.filter((path) => !isShared(path)), ...closed.map(({ path }) => path)].filter(
      (path) => roots.some((root) => isInside(root, path)),
    ),
  };
  const configuration = new Configuration(view.guarded);
  const guardsNames = process.platform !== "linux" || isWarded();

  function close(path: string): void {
    const isPartlyOpen =
      isShared(path) || (configuration.holdsOpened(path) && !kept.includes(path));
    if (isPartlyOpen && guardsNames) {
      const inner = namesIn(path).map((name) => join(path, name));
      for (const each of inner.filter((each) => configuration.has(each))) {
        close(each);
      }
    } else {
      restrict(view, path, "read", kept);
    }
  }
  for (const path of places) {
    close(path);
  }
}
