import type { Boundary } from "../../shared/review.ts";

export interface FilePlace {
  path: string;
  line?: number;
}

export type OpenFile = (place: FilePlace) => void;

/** Whether the reviewed bytes are in service. Only then do views and drafts work. */
export type Service = { state: "active" } | { state: "inactive"; reason: string };

/** Absent where nothing can be approved, as in a preview. */
export interface BoundaryControls {
  /** Hashes, so that a tick never carries over to other bytes. */
  ticked: ReadonlySet<string>;
  onToggle: (boundary: Boundary) => void;
  /** The hashes of the guards that are to be approved as fail-open. */
  failOpen: ReadonlySet<string>;
  onToggleFailOpen: (boundary: Boundary) => void;
  onRevoke?: (boundary: Boundary) => void;
}
