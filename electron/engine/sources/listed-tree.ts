import type { SourceTree, TreeEntry } from "../base/snapshot/tree.ts";

export type ListedEntry = Omit<TreeEntry, "name">;

function split(path: string): { folder: string; name: string } {
  const slash = path.lastIndexOf("/");
  return { folder: path.slice(0, Math.max(0, slash)), name: path.slice(slash + 1) };
}

/** A tree made from a flat list of paths. Folders that the list only implies are filled in. */
export function listedTree(
  name: string,
  listed: Iterable<ListedEntry>,
  read: SourceTree["read"],
): SourceTree {
  const folders = new Map<string, TreeEntry[]>([["", []]]);

  function folderAt(path: string): TreeEntry[] {
    let entries = folders.get(path);
    if (entries === undefined) {
      entries = [];
      folders.set(path, entries);
      add({ path, type: "folder", size: 0, executable: false });
    }
    return entries;
  }

  function add(entry: ListedEntry): void {
    const place = split(entry.path);
    folderAt(place.folder).push({ ...entry, name: place.name });
  }

  for (const entry of listed) {
    if (entry.type === "folder") {
      folderAt(entry.path);
    } else {
      add(entry);
    }
  }
  return { name, entries: (folder) => folders.get(folder) ?? [], read };
}
