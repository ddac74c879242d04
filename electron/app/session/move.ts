import { arrive, settle } from "../../engine/api/moves.ts";
import { presentRoot } from "../../engine/api/present-root.ts";
import { existingWorkspaces } from "../../engine/api/workspaces.ts";
import type { WorkspaceSession } from "./workspace-session.ts";

/** Follows a move, and asks where it cannot be told from a copy. Gives the folder to open anew. */
export async function rootAfterMove(here: WorkspaceSession): Promise<string | undefined> {
  const { workspace, host } = here;
  const [now] = existingWorkspaces([presentRoot(workspace.root)]);
  if (now?.root !== workspace.root || now.stateFolder !== workspace.stateFolder) {
    return now?.root;
  }
  const question = await arrive(workspace);
  if (question === undefined) {
    return undefined;
  }
  if (!(await host.confirm({ action: "move", ...question }))) {
    await settle(workspace);
    return undefined;
  }
  const { commit, propose } = await import("../../engine/api/decide.ts");
  await commit(await propose(here.context(), "move", question.from), { pinned: true });
  return workspace.root;
}
