import { join, sep } from "node:path";
import { isInside } from "../../base/files/inside.ts";
import type { Workspace } from "../../base/workspace.ts";
import { foldName, startingWith } from "./protected-names.ts";
import { type Place, protectedPlaces } from "./protected-places.ts";

/** Agents keep whole checkouts in this part of their own folders. Those are projects like any other. */
const CHECKOUTS = "worktrees";

export type Access = "read" | "edit";

/** Says why an absolute path is out of bounds, or gives undefined. */
export type Fence = (path: string) => string | undefined;

function foldPath(path: string): string[] {
  return path.split(sep).filter(Boolean).map(foldName);
}

function describe({ what, knownAs, real }: Place): string {
  return knownAs === real ? what : `${what}, since ${knownAs} leads there`;
}

/** The fence as the disk is now. Build a new one for each use. */
export function fenceFor(caller: Workspace, access: Access): Fence {
  const applies = ({ readable }: { readable: boolean }): boolean => access === "edit" || !readable;
  const places = new Map(
    protectedPlaces(caller)
      .filter((place) => applies(place) && !isInside(join(place.real, CHECKOUTS), caller.root))
      .map((place) => [foldPath(place.real).join("/"), place]),
  );
  const checkoutDepth = foldPath(caller.root).lastIndexOf(CHECKOUTS);

  return (path) => {
    const names = foldPath(path);
    for (const [depth, name] of names.entries()) {
      const named = startingWith(name).find(
        (each) =>
          applies(each) && each.names.every((part, at) => foldName(part) === names[depth + at]),
      );
      if (named !== undefined && depth !== checkoutDepth - 1) {
        return named.what;
      }
      const place = places.get(names.slice(0, depth + 1).join("/"));
      if (place !== undefined) {
        return describe(place);
      }
    }
    return undefined;
  };
}
