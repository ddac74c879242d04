import { posix } from "node:path";
import { isInside } from "../base/files/inside.ts";
import { askGit, findRepository, fromTop } from "../base/git-repository.ts";
import type { SourceTree, TreeEntry } from "../base/snapshot/tree.ts";

/** What the repository of `member` tracks of the tree at `root`. Undefined above that repository. */
export function onlyTracked(
  tree: SourceTree,
  root: string,
  member: string,
): SourceTree | undefined {
  const repository = findRepository(member);
  if (repository === undefined || !isInside(repository.top, root)) {
    return undefined;
  }
  const place = fromTop(repository, root);
  const files = askGit(repository, [
    "ls-files",
    "-z",
    "--full-name",
    "--",
    `:(top,literal)${place}`,
  ]);
  const start = place === "" ? 0 : place.length + 1;
  const paths = new Set(files?.map((file) => file.slice(start).normalize("NFC")));
  const folders = new Set<string>();
  for (const file of paths) {
    for (let path = posix.dirname(file); !folders.has(path); path = posix.dirname(path)) {
      folders.add(path);
    }
  }

  function ifTracked(entry: TreeEntry): TreeEntry[] {
    const path = entry.path.normalize("NFC");
    if (paths.has(path)) {
      return [entry.type === "folder" ? { ...entry, type: "submodule" } : entry];
    }
    return entry.type === "folder" && folders.has(path) ? [entry] : [];
  }

  return { ...tree, entries: (folder) => [...tree.entries(folder)].flatMap(ifTracked) };
}
