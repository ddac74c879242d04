import type { Identity } from "../../base/files/identity.ts";
import type { Lock } from "../../base/files/lock.ts";
import type { Project } from "../../base/projects-schema.ts";
import type { Workspace } from "../../base/workspace.ts";
import { ChangeLog } from "../change/log.ts";
import { appendToJournal } from "../journal/journal.ts";
import { listProject } from "./place.ts";
import { moveDeliveries, moveLedger, moveLog } from "./rebase.ts";

export interface Move {
  project: Pick<Project, "key" | "root" | "formerRoots">;
  /** Of the folder where it is now. */
  identity: Identity;
  /** The key of the empty state that this folder had until now. */
  replaced?: string;
}

/**
 * Points a project's state at the workspace's folder. Writing the list of projects commits it, and
 * all before that can be done twice. `settle` finishes a change that was cut off, with its log.
 */
export async function takeOver(
  workspace: Workspace,
  { project, identity, replaced }: Move,
  lock: Lock,
  settle: () => Promise<void>,
): Promise<void> {
  await moveDeliveries(workspace);
  await moveLog(workspace);
  // Before the ledger is touched, since its hash tells whether that change had committed.
  await settle();
  // It holds no steps, and has the deliveries follow, in this run or the next.
  ChangeLog.begin(workspace, lock);
  await moveLedger(workspace);
  appendToJournal(workspace, [{ kind: "moved", detail: { from: project.root } }]);
  const formerRoots = [...new Set([...project.formerRoots, project.root])];
  lock.assertHeld();
  const moved = { key: project.key, root: workspace.root, formerRoots, identity };
  await listProject(workspace.home, moved, replaced);
  await settle();
}
