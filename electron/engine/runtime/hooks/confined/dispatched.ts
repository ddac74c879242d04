import type { CodeAccess } from "../../../../../shared/access.ts";
import type { Command } from "../../../base/process/tree.ts";
import { dataFolder } from "../../../delivery/whole/data-folder.ts";
import type { Sealed } from "../../../trust/approved.ts";
import type { Turn } from "../runners.ts";
import { placeOf, real } from "./owner.ts";
import { type ConfinedRun, confinedRun } from "./run.ts";

/** A run by the dispatcher, from the sealed copy. */
export function dispatchedRun(
  given: Command,
  sealed: Sealed,
  { boundary, access }: { boundary: string; access: CodeAccess },
  { host, event }: Turn,
): ConfinedRun {
  const { workspace, id, folder } = sealed;
  const { project } = host;
  const place = placeOf(project, project.personal ? given.cwd : project.root, given.cwd);
  const owner = { workspace, id, access, root: real(folder), data: dataFolder(sealed), ...place };
  return confinedRun(given, owner, boundary, event.text);
}
