import { type Problem, refuseProblems } from "../../../shared/failure.ts";
import type { TreeEntry } from "../base/snapshot/tree.ts";

const MAX_POINTER_BYTES = 1024;
const LFS_POINTER =
  /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n(?:ext-.*\r?\n)*oid sha256:/;

/** A pointer matches its blob id, yet is not the file that the author means. */
export function assertNoPointers(files: TreeEntry[], contents: Buffer[]): void {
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
