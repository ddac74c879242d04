import { sizeOf } from "../base/snapshot/blocks.ts";
import type { Snapshot } from "../base/snapshot/snapshot.ts";
import type { SourceTree } from "../base/snapshot/tree.ts";
import { type ListedEntry, listedTree } from "./listed-tree.ts";

/** Lets bytes that are already in memory be located and read like any source. */
export function snapshotTree(name: string, snapshot: Snapshot): SourceTree {
  const listed = [...snapshot.files.values()].map(
    (file): ListedEntry => ({
      path: file.path,
      type: "file",
      size: sizeOf(file),
      executable: file.executable,
    }),
  );
  return listedTree(name, listed, async (files) =>
    files.flatMap(({ path }) => snapshot.files.get(path)?.bytes ?? []),
  );
}
