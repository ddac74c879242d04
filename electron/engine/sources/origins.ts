import type { OfType } from "../../../shared/origin.ts";
import type { ListingOrigin, Origin } from "../../../shared/review.ts";
import { openBundled } from "./bundled.ts";
import { openPath } from "./open.ts";
import type { RemotePlace, Remotes } from "./remotes.ts";
import type { Source } from "./source.ts";
import type { Spec } from "./spec.ts";

/** Enough of an origin to open it. A locked one is, once its local path is absolute. */
type Place = OfType<Origin, "path" | "zip" | "bundled"> | RemotePlace;

/** A listing holds no files to open. */
type TreeOrigin = Exclude<Origin, ListingOrigin>;
type OriginType = TreeOrigin["type"];

interface Reopened {
  source: Source;
  /** Where the package is in it. */
  folder: string;
}

interface Row<Of = Origin, At = Place, Asked = Spec> {
  open(place: At, remotes: Remotes): Promise<Reopened>;
  /** Leaves out what ties it to one version. */
  moving?(origin: Of): Place;
  answers?(origin: Of, spec: Asked): boolean;
}

async function openRemotePlace(place: RemotePlace, remotes: Remotes): Promise<Reopened> {
  return { source: await remotes.open(place), folder: "" };
}

const OPENERS: {
  [Type in OriginType]: Row<OfType<Origin, Type>, OfType<Place, Type>, OfType<Spec, Type>>;
} = {
  path: { open: async ({ path }) => ({ source: await openPath(path), folder: "" }) },
  zip: { open: async ({ path, folder }) => ({ source: await openPath(path), folder }) },
  bundled: { open: async ({ id }) => ({ source: openBundled(id), folder: "" }) },
  github: {
    open: openRemotePlace,
    moving: ({ commit: _commit, dependencies: _dependencies, ...place }) => place,
    answers: (origin, spec) => {
      const { repository, path, ref = spec.ref } = spec.locator;
      const isSameRepository = origin.repository.toLowerCase() === repository.toLowerCase();
      return isSameRepository && origin.ref === ref && origin.path === path;
    },
  },
  git: {
    open: openRemotePlace,
    moving: ({ type, url, ref, path }) => ({ type, url, ref, path }),
    answers: ({ url, ref, path }, spec) =>
      url === spec.url && ref === spec.ref && path === spec.path,
  },
  npm: {
    open: openRemotePlace,
    moving: ({ type, name, wanted, path }) => ({ type, name, wanted, path }),
    answers: ({ name, wanted }, spec) => name === spec.name && wanted === spec.wanted,
  },
};

function rowOf({ type }: { type: OriginType }): Row {
  return OPENERS[type];
}

/** At its commit or version, if it has one. */
export function reopen(place: Place, remotes: Remotes): Promise<Reopened> {
  return rowOf(place).open(place, remotes);
}

/** Where its ref or range leads now. */
export function latestPlace(origin: TreeOrigin): Place {
  return rowOf(origin).moving?.(origin) ?? origin;
}

/** Whether it was fetched for this spec. A newer version within the spec is `update`'s to fetch. */
export function answersSpec(origin: Origin, spec: Spec): boolean {
  return origin.type === spec.type && rowOf(origin).answers?.(origin, spec) === true;
}
