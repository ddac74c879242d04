import type { CodeAccess } from "../../shared/access.ts";
import type { HookPolicy } from "../../shared/hook-policy.ts";
import type { Span } from "../../shared/package-search.ts";
import type { Boundary, Review } from "../../shared/review.ts";

export interface FilePlace {
  path: string;
  line?: number;
  /** The part of the line to mark. */
  span?: Span;
}

export type OpenFile = (place: FilePlace) => void;

/** Whether the reviewed bytes are in service. Only then do views and drafts work. */
export type Service = { state: "active" } | { state: "inactive"; reason: string };

/** Absent where nothing can be approved, as in a preview. */
export interface BoundaryControls {
  /** Hashes, so that a tick never carries over to other bytes. */
  ticked: ReadonlySet<string>;
  onToggle: (part: { hash: string }) => void;
  onTickAll: (parts: { hash: string }[]) => void;
  /** By hash: the terms that a hook is to be approved on. */
  policies: Readonly<Record<string, HookPolicy>>;
  onPolicy: (boundary: Boundary, policy: HookPolicy) => void;
  /** By `accessKey`: the access that code is to be approved with. */
  accesses: Readonly<Record<string, CodeAccess>>;
  onChooseAccess: (boundary: Boundary, access: CodeAccess) => void;
  /** By hash: why a member with a high-severity finding is to be approved all the same. */
  reasons: Readonly<Record<string, string>>;
  onReason: (boundary: Boundary, reason: string) => void;
  /** For an instruction pack, which is never ticked along with others. */
  onEnable?: (boundary: Boundary, acceptRisk?: string) => void;
  /** Asks to approve it anew, with this access. */
  onAccess?: (boundary: Boundary, access: CodeAccess) => void;
  onRevoke?: (boundary: Boundary) => void;
}

/** What each part of a review is drawn from. */
export interface Reviewing {
  review: Review;
  service: Service;
  controls?: BoundaryControls;
  openFile: OpenFile;
}
