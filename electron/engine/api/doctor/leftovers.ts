import { basename, join } from "node:path";
import { retold } from "../../../../shared/hint.ts";
import { count } from "../../../../shared/wording.ts";
import { exists } from "../../base/files/exists.ts";
import { withLock } from "../../base/files/lock.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { announce } from "../../base/notices.ts";
import { readProjects } from "../../base/projects.ts";
import type { Workspace } from "../../base/workspace.ts";
import { deliveredOutside, withdrawGone } from "../../delivery/withdraw-gone.ts";
import { copiesNamedBy, markCleared, trashSealed } from "../../state/cleared.ts";
import { whereIs } from "../../state/moves/find.ts";
import { ifReadable, type Other, otherProjects } from "../../state/moves/others.ts";
import { placeOf } from "../../state/moves/place.ts";
import { predecessorOf } from "../../state/moves/predecessor.ts";
import { readAllTrash } from "../../state/workspace/trash.ts";
import { copiesInUse } from "../decisions/prune.ts";
import { type Check, FIX } from "./check.ts";

const KEPT = "Its approvals and credentials are kept, and it works again if it comes back.";

interface Leftovers {
  project: Workspace;
  /** Names in the store. */
  sealed: string[];
  /** All of it, in words. */
  text: string;
}

function asWorkspace(home: string, { root, formerRoots, stateFolder }: Other): Workspace {
  const firstRoot = formerRoots[0] ?? root;
  return { root, name: basename(root), personal: false, home, stateFolder, firstRoot };
}

/** One that was only renamed is found beside its old path, and one that may be this folder is kept. */
function missingProjects(workspace: Workspace): Workspace[] {
  const listed = new Map(readProjects(workspace.home).map((project) => [project.key, project]));
  const asked = placeOf(workspace).state === "unlisted" ? predecessorOf(workspace) : undefined;
  return otherProjects(workspace)
    .filter(({ key }) => key !== asked?.key)
    .filter(({ key, isGone }) => {
      const project = listed.get(key);
      return isGone && (project === undefined || whereIs(project) === undefined);
    })
    .map((other) => asWorkspace(workspace.home, other));
}

/** Undefined if a ledger cannot be read, since that might name any copy. */
function copiesOfTheRest(home: string, missing: Workspace[]): Set<string> | undefined {
  const gone = missing.map(({ stateFolder }) => stateFolder);
  return ifReadable(() => copiesInUse(home, readAllTrash(home), gone));
}

function findLeftovers(workspace: Workspace): Leftovers[] {
  const { home } = workspace;
  const missing = missingProjects(workspace);
  const taken = missing.length === 0 ? undefined : copiesOfTheRest(home, missing);
  return missing.flatMap((project) => {
    const sealed = [...new Set(ifReadable(() => copiesNamedBy(home, project.stateFolder)))].filter(
      (name) => taken?.has(name) === false && exists(join(home, "store", name)),
    );
    for (const name of sealed) {
      taken?.add(name);
    }
    const parts = [
      ...(ifReadable(() => deliveredOutside(project)) ?? []),
      ...(sealed.length > 0 ? [count(sealed.length, "sealed copy", "sealed copies")] : []),
    ];
    return parts.length === 0 ? [] : { project, sealed, text: parts.join(", ") };
  });
}

export function checkLeftovers(workspace: Workspace): Check[] {
  return findLeftovers(workspace).map(({ project: { root }, text }) => ({
    id: `leftovers/${root}`,
    status: "warning",
    message: `The project at ${root} is gone, and left behind: ${text}.`,
    hint: retold(FIX, "Clear that, and keep its approvals and credentials."),
  }));
}

async function clear({ project, sealed, text }: Leftovers): Promise<string[]> {
  try {
    markCleared(project);
    await withdrawGone(project);
    if (sealed.length > 0) {
      await trashSealed(project, sealed);
    }
    return [`Cleared what ${project.root} left behind: ${text}. ${KEPT}`];
  } catch (error) {
    announce(expectedFailure(error));
    return [];
  }
}

/** A missing project may only be on a disk that is unplugged, so nothing of it is deleted for good. */
export async function clearLeftovers(workspace: Workspace): Promise<string[]> {
  if (findLeftovers(workspace).length === 0) {
    return [];
  }
  return withLock(workspace.home, async () => {
    const done: string[] = [];
    for (const leftovers of findLeftovers(workspace)) {
      done.push(...(await clear(leftovers)));
    }
    return done;
  });
}
