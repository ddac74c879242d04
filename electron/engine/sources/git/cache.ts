import { sha256 } from "../../base/snapshot/hash.ts";
import { readCache, writeCache } from "../cache.ts";
import { git, type Scratch, tryGit } from "./run.ts";

/** By address too: a commit that came from one repository is no proof that another has it. */
function packKey({ url }: Scratch, commit: string): string {
  return `git/${sha256(Buffer.from(url))}/${commit}.pack`;
}

function objectsOf(commit: string): string[] {
  return ["rev-list", "--objects", "--no-object-names", "--no-walk", commit];
}

/** Keeps a commit and its files, without its history. */
export async function keepCommit(scratch: Scratch, commit: string): Promise<void> {
  const objects = await git(scratch, objectsOf(commit));
  const pack = await git(scratch, ["pack-objects", "--stdout", "--quiet"], objects);
  writeCache(packKey(scratch, commit), pack);
}

/** Git computes the id of each object as it indexes a pack, so a changed one is simply missing. */
export async function restoreCommit(scratch: Scratch, commit: string): Promise<boolean> {
  const pack = readCache(packKey(scratch, commit));
  if (pack === undefined) {
    return false;
  }
  const indexed = await tryGit(scratch, ["index-pack", "--stdin"], pack);
  return (
    indexed.succeeded &&
    (await tryGit(scratch, ["rev-list", "--objects", "--quiet", `${commit}^{tree}`])).succeeded
  );
}
