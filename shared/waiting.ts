import type { ExtensionRef } from "./extension.ts";
import type { Hint } from "./hint.ts";

/** Worst first: what an agent may load unapproved, what is out of service, what is off, what is new. */
export const WAIT_LABELS = {
  edited: "Edited copy",
  changed: "Changed",
  invalid: "Invalid",
  missing: "Missing",
  conflict: "Conflict",
  unsynced: "Not in sync",
  blocked: "Blocked",
  "sign-in": "Sign-in",
  value: "Needs a value",
  parts: "Not approved",
  tools: "Tools",
  update: "Update",
} as const;

export type WaitReason = keyof typeof WAIT_LABELS;

/** One thing for a person to decide or do. */
export interface Wait {
  reason: WaitReason;
  /** Absent for what concerns the agents' folders as a whole. */
  extension?: ExtensionRef;
  /** The extension's name, or else what it is about. */
  name: string;
  message: string;
  hint: Hint;
  /** Set for parts that may simply stay off. */
  canLeaveOff?: true;
}

export interface Queue {
  /** Worst first. */
  waiting: Wait[];
  /** Parts that a person revoked or chose to leave off. They wait for nobody. */
  leftOff: Wait[];
}
