import { createHash } from "node:crypto";
import { isPathStep } from "./names.ts";
import type { GitEntry } from "./replies/tree-schema.ts";

export const FOLDER_MODE = "040000";

interface Child {
  name: string;
  entry: GitEntry;
  /** Git sorts by bytes, and a folder as if its name ended in a slash. */
  key: Buffer;
}

export function objectId(type: "blob" | "tree", bytes: Uint8Array): string {
  return createHash("sha1").update(`${type} ${bytes.length}\0`).update(bytes).digest("hex");
}

function treeId(children: Child[], folderMode: string): string {
  const parts = children.flatMap(({ name, entry: { mode, sha } }) => [
    Buffer.from(`${mode === FOLDER_MODE ? folderMode : mode} ${name}\0`),
    Buffer.from(sha, "hex"),
  ]);
  return objectId("tree", Buffer.concat(parts));
}

function folderMatches(id: string, children: Child[]): boolean {
  // JSON has lost the bytes of a name that is not UTF-8. A snapshot refuses such a name.
  if (children.some(({ name }) => name.includes("\ufffd"))) {
    return true;
  }
  children.sort((a, b) => Buffer.compare(a.key, b.key));
  // Some git libraries wrote the mode with its leading zero, and those trees live on.
  return treeId(children, "40000") === id || treeId(children, FOLDER_MODE) === id;
}

/** Whether a listing is the whole of the tree with this id: nothing added, changed or left out. */
export function listingMatches(id: string, entries: GitEntry[], recursive: boolean): boolean {
  const folders = new Map([["", { id, children: [] as Child[] }]]);
  for (const { path, mode, sha } of recursive ? entries : []) {
    if (mode === FOLDER_MODE) {
      folders.set(`${path}/`, { id: sha, children: [] });
    }
  }
  for (const entry of entries) {
    const nameStart = entry.path.lastIndexOf("/") + 1;
    const name = entry.path.slice(nameStart);
    const folder = folders.get(entry.path.slice(0, nameStart));
    if (folder === undefined || !isPathStep(name)) {
      return false;
    }
    const key = Buffer.from(entry.mode === FOLDER_MODE ? `${name}/` : name);
    folder.children.push({ name, entry, key });
  }
  return [...folders.values()].every((folder) => folderMatches(folder.id, folder.children));
}
