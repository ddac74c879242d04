import type { Extension, Placement } from "../../../shared/extension.ts";
import type { Snapshot, SnapshotFile } from "../base/snapshot/snapshot.ts";

export interface ReadContext {
  /** A path of the snapshot, in the letter case that the package uses. */
  manifestPath: string;
  /** The folder that holds the package. A missing name is taken from it. */
  folderName: string;
  /** The plugin to read when the manifest is a marketplace file. By default, the folder's name. */
  entry?: string;
  /** In file mode the snapshot holds the manifest alone. */
  mode: "file" | "folder";
  strict: boolean;
  /**
   * True when the folder is the package's own, as an installed or a validated one is, so that a
   * format can hold its name against the id. An import gives the copy the right name anyway.
   */
  inPlace: boolean;
  placement?: Placement;
}

/** An extension, less what no one reader can know. */
export type Reading = Omit<Extension, "otherManifests">;

/**
 * Reads a snapshot into the neutral model, and runs nothing from it. Throws one `Refusal` with
 * every problem. A bad signature is not thrown but reported in `signature`, so that it can be shown.
 */
export type Reader = (snapshot: Snapshot, context: ReadContext) => Reading;

export function manifestFile(snapshot: Snapshot, manifestPath: string): SnapshotFile {
  const file = snapshot.files.get(manifestPath);
  if (file === undefined) {
    throw new Error(`The snapshot has no ${manifestPath}.`);
  }
  return file;
}
