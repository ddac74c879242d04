import type { Command } from "../../../base/process/tree.ts";
import { dataFolder } from "../../../delivery/whole/data-folder.ts";
import type { Sealed } from "../../../trust/approved.ts";
import type { Turn } from "../runners.ts";
import { type Owner, projectOf, real } from "./owner.ts";
import { type ConfinedRun, confinedRun } from "./run.ts";

/** A run by the dispatcher, from the sealed copy. */
export function dispatchedRun(
  given: Command,
  sealed: Sealed,
  approval: Pick<Owner, "boundary" | "access" | "isGuard">,
  { host, event }: Turn,
): ConfinedRun {
  const { workspace, id, folder } = sealed;
  const { project } = host;
  const owner = {
    workspace,
    id,
    ...approval,
    root: real(folder),
    data: dataFolder(sealed),
    project: projectOf(project, project.personal ? given.cwd : project.root, given.cwd),
  };
  return confinedRun(given, owner, event.text);
}
