import type {
  BoundaryDeclaration,
  Contribution,
  Omission,
  Permission,
} from "../../../../shared/extension.ts";
import type { Problem } from "../../../../shared/failure.ts";
import type { Snapshot } from "../../base/snapshot/snapshot.ts";
import type { Checked } from "./check.ts";
import type { PluginFiles } from "./tool-rules.ts";

/** A plugin whose manifest has been checked. */
export interface Plugin extends Checked {
  snapshot: Snapshot;
  sourceId: string;
  identity: string;
  /** Its own folder in the snapshot. */
  root: string;
  files: PluginFiles;
}

/** A member, tool or hook, with the boundary that it waits for. */
export interface Part {
  contribution: Contribution;
  boundary: BoundaryDeclaration;
  permissions?: Permission[];
  omissions?: Omission[];
  warnings?: Problem[];
}

export function filesBelow(snapshot: Snapshot, folder: string): PluginFiles {
  const below = [...snapshot.files].filter(([path]) => path.startsWith(`${folder}/`));
  return new Map(below.map(([path, file]) => [path.slice(folder.length + 1), file]));
}
