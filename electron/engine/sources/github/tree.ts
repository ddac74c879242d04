import { type Problem, refuseProblems } from "../../../../shared/failure.ts";
import { childPath, type SourceTree, type TreeEntry } from "../../snapshot/tree.ts";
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

const MAX_POINTER_BYTES = 1024;
const LFS_POINTER =
  /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n(?:ext-.*\r?\n)*oid sha256:/;

function toListed(entry: GitEntry): ListedEntry {
  const size = "size" in entry ? entry.size : 0;
  return { path: entry.path, type: TYPES[entry.mode], size, executable: entry.mode === "100755" };
}

/** A pointer matches its blob id, yet is not the file that the author means. */
function assertNoPointers(files: TreeEntry[], contents: Buffer[]): void {
  const problems: Problem[] = files
    .filter((_file, index) =>
      LFS_POINTER.test(contents[index]?.toString("latin1", 0, MAX_POINTER_BYTES) ?? ""),
    )
    .map(({ path }) => ({
      file: path,
      message: "It is a Git LFS pointer, and the file itself is not in the commit.",
      fix: "Clone the repository with Git LFS, and import the local folder.",
    }));
  if (problems.length > 0) {
    throw refuseProblems("invalid-package", problems);
  }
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
