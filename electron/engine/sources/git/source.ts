import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { GitOrigin } from "../../../../shared/review.ts";
import { removeTree } from "../../base/files/staging.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import { folderAbove, type SourceTree } from "../../base/snapshot/tree.ts";
import { type Access, placeOf, type Source } from "../source.ts";
import { gitEnvironment } from "./environment.ts";
import {
  COMMIT_ID,
  connected,
  fetchFromHistory,
  fetchTip,
  keepCommit,
  listRefs,
  noSuchRef,
  refNamed,
  restoreCommit,
} from "./fetch.ts";
import { readFolder } from "./objects.ts";
import { git, type Scratch } from "./run.ts";
import { checkedUrl } from "./url.ts";

/** With a commit, that one is opened, wherever the ref has moved since. */
export type GitPlace = Pick<GitOrigin, "url" | "ref" | "path"> & { commit?: string };

/** The length of any of the remote's ids says which hash it uses. */
async function initialise(scratch: Scratch, id: string): Promise<void> {
  const format = id.length === 64 ? "sha256" : "sha1";
  await git(scratch, ["init", "--bare", "--quiet", "--template=", `--object-format=${format}`]);
}

/** Brings the commit that a ref means into the scratch repository, and says if the ref is its id. */
async function obtain(
  scratch: Scratch,
  ref: string | undefined,
): Promise<{ commit: string; isId: boolean }> {
  const id = ref !== undefined && COMMIT_ID.test(ref) ? ref.toLowerCase() : undefined;
  if (id !== undefined) {
    await initialise(scratch, id);
    if (await restoreCommit(scratch, id)) {
      return { commit: id, isId: true };
    }
  }
  const remote = await connected(scratch);
  const refs = await listRefs(remote);
  const name = refNamed(refs, scratch.url, ref);
  if (id === undefined) {
    const [anyId = ""] = refs.values();
    await initialise(scratch, anyId);
    const tip = name && refs.get(name);
    if (tip && (await restoreCommit(scratch, tip))) {
      return { commit: tip, isId: false };
    }
  }
  scratch.access.onProgress?.({ step: "downloading" });
  const commit = await (name === undefined
    ? fetchFromHistory(remote, ref ?? "")
    : fetchTip(remote, name));
  if (commit === undefined || (id !== undefined && commit !== id)) {
    throw noSuchRef(scratch.url, ref);
  }
  await keepCommit(scratch, commit);
  return { commit, isId: id !== undefined || name === undefined };
}

async function treeAbove(
  place: GitPlace,
  levels: number,
  access: Access,
): Promise<SourceTree | undefined> {
  const path = folderAbove(place.path, levels);
  return path === undefined ? undefined : (await openGit({ ...place, path }, access)).tree;
}

/** Reads one folder of one commit from git's objects. Nothing is checked out, so nothing runs. */
export async function openGit(place: GitPlace, access: Access): Promise<Source> {
  const url = checkedUrl(place.url);
  access.onProgress?.({ step: "resolving" });
  const folder = mkdtempSync(join(tmpdir(), "plugseal-git-"));
  const scratch: Scratch = { folder, environment: gitEnvironment(folder), url, access };
  try {
    const { commit, isId } = await obtain(scratch, place.commit ?? place.ref);
    const ref = isId && place.commit === undefined ? commit : place.ref;
    return {
      tree: await readFolder(scratch, commit, place.path),
      above: (levels) => treeAbove({ ...place, commit }, levels, access),
      mode: "folder",
      remote: true,
      originOf: (below): GitOrigin => ({
        type: "git",
        url,
        ...(ref === undefined ? {} : { ref }),
        commit,
        path: placeOf(place.path, below),
      }),
    };
  } finally {
    ifReachable(() => removeTree(folder));
  }
}
