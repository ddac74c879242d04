import { readdirSync } from "node:fs";
import type { Configuration } from "../configuration.ts";
import type { Effect } from "./calls.ts";
import { failure } from "./kernel.ts";
import { bytesOf, type Pinned } from "./pin.ts";

export interface Target extends Pinned {
  effect: Effect;
}

function asText(path: string): string {
  return bytesOf(path).toString();
}

/** What lies in a folder, by the paths from it. A link is not followed. */
function* below(folder: string): Generator<string> {
  for (const entry of readdirSync(bytesOf(folder), { withFileTypes: true, encoding: "latin1" })) {
    yield `/${entry.name}`;
    for (const inner of entry.isDirectory() ? below(`${folder}/${entry.name}`) : []) {
      yield `/${entry.name}${inner}`;
    }
  }
}

function isRefused(configuration: Configuration, path: string, effect: Effect): boolean {
  if (effect === "make" && configuration.holdsOpened(path)) {
    return false;
  }
  return (
    configuration.has(path) ||
    (effect === "permit" && configuration.isHolder(path)) ||
    (effect === "move" && configuration.leadsThrough(path))
  );
}

/** Throws the error that the code gets, if a call on these targets would touch configuration. */
export function check(configuration: Configuration, targets: Target[]): void {
  const paths = targets.flatMap(({ real }) => (real === undefined ? [] : [asText(real)]));
  for (const { real, held, stats, effect } of targets) {
    if (real !== undefined && isRefused(configuration, asText(real), effect)) {
      // `mkdir -p` and `rm -f` go by these answers.
      if (effect === "make" && stats !== undefined) {
        throw failure("EEXIST");
      }
      throw failure(effect === "remove" && stats === undefined ? "ENOENT" : "EROFS");
    }
    // What a folder holds must be configuration neither where it is nor where it goes.
    const movesFolder = effect === "move" && stats?.isDirectory();
    if (movesFolder && paths.some((path) => configuration.guardsBelow(path))) {
      for (const inner of below(held)) {
        if (paths.some((path) => configuration.has(path + asText(inner)))) {
          throw failure("EROFS");
        }
      }
    }
  }
}
