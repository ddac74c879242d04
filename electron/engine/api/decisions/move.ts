import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import { identityOf } from "../../base/files/identity.ts";
import { withLock } from "../../base/files/lock.ts";
import { removeTree } from "../../base/files/staging.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import { openWorkspace, type Workspace } from "../../base/workspace.ts";
import { followLedger } from "../../delivery/followers.ts";
import { recoverMoved } from "../../state/change/recover.ts";
import { readDeliveries } from "../../state/deliveries.ts";
import { deliveriesPath } from "../../state/deliveries-path.ts";
import { type Other, otherProjects } from "../../state/moves/others.ts";
import { keyOf, lost, placeOf } from "../../state/moves/place.ts";
import { approvedIn } from "../../state/moves/predecessor.ts";
import type { Context, Plan } from "../decide.ts";

/** Projects are listed by real path, and this one's end may no longer exist. */
function realAsFarAsPossible(path: string): string {
  const parent = dirname(path);
  const real = parent === path ? path : ifReachable(() => realpathSync.native(parent));
  return join(real ?? realAsFarAsPossible(parent), basename(path));
}

function requireEarlier(workspace: Workspace, from: string): Other {
  const root = realAsFarAsPossible(resolve(from));
  const named = otherProjects(workspace).filter((other) => other.root === root);
  const gone = named.filter(({ isGone }) => isGone);
  const earlier = gone.find((other) => approvedIn(other).length > 0) ?? gone[0];
  if (named.length === 0) {
    const hint = "Give the path that the project had before.";
    throw new Refusal("not-found", `Plugseal knows no other project that was at ${root}.`, hint);
  }
  if (earlier === undefined) {
    const message = `The project at ${root} is still there, so this folder is a copy of it.`;
    throw new Refusal("denied", message, "Approve its extensions here, or delete the original.");
  }
  if (workspace.personal || approvedIn(workspace).length + readDeliveries(workspace).links.length) {
    const message = `${workspace.root} has approvals or links of its own, which would be lost.`;
    throw new Refusal("name-taken", message, "Go on with those, and approve the rest again.");
  }
  return earlier;
}

function continueFrom(workspace: Workspace, from: string): Promise<Workspace> {
  return withLock(workspace.home, async (lock) => {
    const identity = identityOf(workspace.root);
    if (identity === undefined || placeOf(workspace).state === "lost") {
      throw lost(workspace);
    }
    const project = requireEarlier(workspace, from);
    const { stateFolder, formerRoots, root } = project;
    const heir = { ...workspace, stateFolder, firstRoot: formerRoots[0] ?? root };
    removeTree(deliveriesPath(workspace));
    await recoverMoved(heir, { project, identity, replaced: keyOf(workspace) }, lock, followLedger);
    return openWorkspace(workspace.root);
  });
}

/** A yes hands this folder all that the project at `from` had, its credentials too. */
export function planMove({ workspace }: Context, from: string): Plan<true, Workspace> {
  requireEarlier(workspace, from);
  return { carryOut: () => continueFrom(workspace, from) };
}
