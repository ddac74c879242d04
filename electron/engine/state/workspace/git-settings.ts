import { join } from "node:path";
import { suggest } from "../../../../shared/hint.ts";
import { exists } from "../../base/files/exists.ts";
import { rename } from "../../base/files/retry.ts";
import { announce } from "../../base/notices.ts";
import { inertNames, isGitSettings } from "../../base/snapshot/git-settings.ts";
import type { Workspace } from "../../base/workspace.ts";
import { captureInstalled, folderOf } from "./installed.ts";
import { isInOwnFolder } from "./layout.ts";
import type { Slot } from "./slots.ts";

/**
 * Renames the git settings that an earlier import left in force, which changes no digest. Those in
 * a folder that the user wrote are the user's own, and are only named.
 */
export async function quietenGitSettings(workspace: Workspace, slot: Slot): Promise<void> {
  const { snapshot } = await captureInstalled(workspace, slot);
  const folder = folderOf(workspace, slot);
  const isOurs = isInOwnFolder(slot.location) && slot.record?.imported?.digest === snapshot.digest;
  const names = isOurs && slot.record?.origin ? inertNames(snapshot) : undefined;
  const inForce: string[] = [];
  const settings = [...snapshot.files.keys()].filter(isGitSettings);
  for (const path of settings.filter((each) => exists(join(folder, each)))) {
    const name = names?.get(path);
    if (name === undefined) {
      inForce.push(path);
    } else {
      rename(join(folder, path), join(folder, name));
    }
  }
  if (inForce.length > 0) {
    announce({
      code: "not-verified",
      message: `${slot.id} has its own ${inForce.join(" and ")}, so a checkout may not have the locked bytes.`,
      hint: suggest(
        `Add \`${slot.location}/** -text\` to .git/info/attributes in each clone, commit its ignored files unless they are secret, and verify a fresh clone.`,
        "verify",
      ),
    });
  }
}
