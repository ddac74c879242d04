import { childPath, type SourceTree, type TreeEntry } from "../../base/snapshot/tree.ts";
import { assertNoPointers } from "../lfs.ts";
import { type ListedEntry, listedTree } from "../listed-tree.ts";
import { type Blob, readBlobs } from "./download.ts";
import type { GitEntry } from "./replies/tree-schema.ts";
import type { Remote } from "./repository.ts";

const TYPES: Record<GitEntry["mode"], TreeEntry["type"]> = {
  "100644": "file",
  "100755": "file",
  "040000": "folder",
  "120000": "link",
  "160000": "submodule",
};

function toListed(entry: GitEntry): ListedEntry {
  const size = "size" in entry ? entry.size : 0;
  return { path: entry.path, type: TYPES[entry.mode], size, executable: entry.mode === "100755" };
}

/** The tree of one folder of a commit. `entries` are what it holds, by paths from that folder. */
export function commitTree(
  remote: Remote,
  commit: string,
  root: string,
  entries: GitEntry[],
): SourceTree {
  const ids = new Map(entries.map(({ path, sha }) => [path, sha]));

  function blobOf({ path, size }: TreeEntry): Blob {
    const sha = ids.get(path);
    if (sha === undefined) {
      throw new Error(`${path} is not in the listing.`);
    }
    return { path: childPath(root, path), sha, size };
  }

  async function read(files: TreeEntry[]): Promise<Uint8Array[]> {
    const contents = await readBlobs(remote, commit, files.map(blobOf));
    assertNoPointers(files, contents);
    return contents;
  }

  const place = root === "" ? remote.name : root;
  return listedTree(place.slice(place.lastIndexOf("/") + 1), entries.map(toListed), read);
}
