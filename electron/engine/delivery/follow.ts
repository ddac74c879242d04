import { existsSync } from "node:fs";
import type { Lock } from "../base/files/lock.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import { announce } from "../base/notices.ts";
import { openWorkspace, type Workspace } from "../base/workspace.ts";
import { readDeliveriesAt } from "../state/deliveries.ts";
import { allDeliveriesPaths, deliveriesPath, hasDeliveries } from "../state/deliveries-path.ts";
import { announced, reconcile } from "./reconcile.ts";
import { hookEntries } from "./wanted-entries.ts";

/** Personal's hooks also run in projects, which have to register their events. */
async function updateHooksOf(stateFile: string, lock: Lock): Promise<void> {
  const state = readDeliveriesAt(stateFile);
  if (state === undefined || !existsSync(state.workspace)) {
    return;
  }
  const project = openWorkspace(state.workspace);
  const wanted = state.links.flatMap((link) => hookEntries(project, link));
  const owned = state.entries.filter(({ kind }) => kind === "hook");
  const [wantedNames, ownedNames] = [wanted, owned].map((hooks) =>
    hooks
      .map(({ name }) => name)
      .sort()
      .join(),
  );
  if (wantedNames !== ownedNames && hasDeliveries(project)) {
    announced(await reconcile(project, lock));
  }
}

/** Brings the agents' folders in line with a commit. */
export async function followCommit(workspace: Workspace, lock: Lock): Promise<void> {
  if (hasDeliveries(workspace)) {
    announced(await reconcile(workspace, lock));
  }
  const all = workspace.personal ? allDeliveriesPaths(workspace.home) : [];
  for (const stateFile of all.filter((path) => path !== deliveriesPath(workspace))) {
    await updateHooksOf(stateFile, lock).catch((error: unknown) =>
      announce(expectedFailure(error)),
    );
  }
}
