import { Refusal } from "../../../shared/failure.ts";
import { isObject } from "../../../shared/json-object.ts";
import { isSameHome, type LockedOrigin, listedByOf } from "../../../shared/origin.ts";
import type { Origin } from "../../../shared/review.ts";
import type { Workspace } from "../base/workspace.ts";
import { type Elsewhere, findElsewhere } from "../formats/elsewhere.ts";
import { reopen } from "../sources/origins.ts";
import type { Remotes } from "../sources/remotes.ts";
import { isSourceFault } from "../sources/source-fault.ts";
import { parseSpec, type Spec } from "../sources/spec.ts";
import { onThisMachine } from "../trust/team/locked-origin.ts";

function isNamedBy(origin: Origin, spec: Spec): boolean {
  switch (spec.type) {
    case "github":
      return origin.type === "github" && origin.repository === spec.locator.repository;
    case "git":
      return origin.type === "git" && origin.url === spec.url;
    case "npm":
      return origin.type === "npm" && origin.name === spec.name;
  }
}

async function leadsTo(entry: Elsewhere, origin: Origin, remotes: Remotes): Promise<boolean> {
  const { sha } = isObject(entry.fields.source) ? entry.fields.source : {};
  const hasOtherPin =
    typeof sha === "string" && "commit" in origin && origin.commit !== sha.toLowerCase();
  if (hasOtherPin || !("path" in origin) || origin.path !== entry.folder) {
    return false;
  }
  const spec = parseSpec(entry.url);
  // Only asking tells whether an entry has a repository's earlier name.
  return (
    isNamedBy(origin, spec) ||
    isSameHome((await remotes.openSpec(spec, undefined)).originOf(""), origin)
  );
}

/**
 * The entry that a lockfile says led to `fetched`, from its marketplace as that was locked. Anyone
 * can write a lockfile, so its word alone neither names a marketplace nor defines a plugin.
 */
export async function lockedListing(
  workspace: Workspace,
  locked: LockedOrigin,
  fetched: Origin,
  remotes: Remotes,
): Promise<Elsewhere | undefined> {
  const listedBy = listedByOf(locked);
  if (listedBy === undefined) {
    return undefined;
  }
  try {
    const place = onThisMachine(workspace, listedBy.marketplace);
    const { source, folder } = await reopen(place, remotes);
    const entry = await findElsewhere(source, folder, listedBy);
    if (entry === undefined || !(await leadsTo(entry, fetched, remotes))) {
      throw new Refusal(
        "source-changed",
        `Its marketplace does not list it as ${listedBy.name}, as the lockfile says.`,
        "Find out why. To take what is there now, import it and review it: the lockfile follows.",
      );
    }
    return entry;
  } catch (error) {
    // A plugin that is whole without its entry outlives its marketplace.
    if (listedBy.defines || !(error instanceof Refusal) || isSourceFault(error)) {
      throw error;
    }
    return undefined;
  }
}
