import { chmodSync, readFileSync } from "node:fs";
import { exists } from "../../base/files/exists.ts";
import { withLock } from "../../base/files/lock.ts";
import { expectedFailure, ifPresent } from "../../base/files/system-error.ts";
import { announce } from "../../base/notices.ts";
import { servedIn, type Workspace } from "../../base/workspace.ts";
import { writeGuardList } from "../../delivery/guard-list.ts";
import { ensureLauncher, launcherPath } from "../../delivery/launcher.ts";
import { announced } from "../../delivery/reconcile.ts";
import { syncDeliveries } from "../../delivery/sync.ts";
import { allDeliveriesPaths, hasDeliveries } from "../../state/deliveries-path.ts";
import { sealAgain } from "../../trust/seal-again.ts";
import { clearLeftovers } from "./leftovers.ts";
import { isOpenToOthers } from "./state.ts";

/** Gives a sentence for each thing that it did. */
type Repair = (workspace: Workspace) => string[] | Promise<string[]>;

const DONE = { write: "Wrote", update: "Updated", repair: "Put back", remove: "Removed" };

function closeHome({ home }: Workspace): string[] {
  if (!isOpenToOthers(home)) {
    return [];
  }
  chmodSync(home, 0o700);
  return [`Closed ${home} to other users.`];
}

function rewriteLauncher({ home }: Workspace): string[] {
  const path = launcherPath(home);
  const script = (): string | undefined => ifPresent(() => readFileSync(path, "utf8"));
  const before = script();
  if (allDeliveriesPaths(home).length > 0) {
    ensureLauncher(home);
  }
  return script() === before ? [] : [`Made ${path} start this Plugseal, with ${process.execPath}.`];
}

async function replaceSealed(workspace: Workspace): Promise<string[]> {
  if (!exists(workspace.stateFolder)) {
    return [];
  }
  return withLock(workspace.home, async () => {
    const ids = await sealAgain(workspace);
    writeGuardList(workspace);
    return ids.map(
      (id) => `Sealed ${id} again, from installed files that are as you approved them.`,
    );
  });
}

async function redeliver(workspace: Workspace): Promise<string[]> {
  const steps = hasDeliveries(workspace) ? announced(await syncDeliveries(workspace)).steps : [];
  return steps.flatMap(({ action, path, entry }) =>
    action === "conflict" ? [] : `${DONE[action]} ${entry ? `${entry} in ` : ""}${path}.`,
  );
}

/**
 * Repairs whatever takes no approval and no choice, and says what it did. One repair that fails is
 * announced, and the others still run.
 */
export async function fix(workspace: Workspace): Promise<string[]> {
  const done: string[] = [];
  async function run(repairs: Repair[], where: Workspace): Promise<void> {
    for (const repair of repairs) {
      try {
        done.push(...(await repair(where)));
      } catch (error) {
        announce(expectedFailure(error));
      }
    }
  }
  await run([closeHome, rewriteLauncher, clearLeftovers], workspace);
  for (const each of servedIn(workspace).toReversed()) {
    await run([replaceSealed, redeliver], each);
  }
  return done;
}
