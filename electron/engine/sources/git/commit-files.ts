import type { PinnedDependency } from "../../../../shared/review.ts";
import { TREE_PROFILE } from "../../base/snapshot/profile.ts";
import type { Snapshot } from "../../base/snapshot/snapshot.ts";
import { takeSnapshot } from "../../base/snapshot/take.ts";
import type { Access } from "../source.ts";
import { openGit } from "./source.ts";

/** The files of a server's pinned commit. */
export async function commitFiles(
  { name, version }: PinnedDependency,
  access: Access,
): Promise<Snapshot> {
  const { tree } = await openGit({ url: name, commit: version, path: "" }, access);
  return takeSnapshot(tree, TREE_PROFILE);
}
