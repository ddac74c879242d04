import type { ExtensionRef } from "./extension.ts";
import type { Boundary } from "./review.ts";
import type { Installed, TrashEntry } from "./workspace.ts";

export const LOCKFILE = "plugseal.lock.json";

/** What `lock` did. Each list holds `skill:<id>` or `plugin:<id>`. */
export interface LockReport {
  file: string;
  added: string[];
  changed: string[];
  unchanged: string[];
  /** Entries that stay, although they are not installed here. */
  notInstalled: string[];
  /** Entries with no origin that a teammate can reach, so that their folders must be committed. */
  withoutOrigin: string[];
}

export interface LockDifference extends ExtensionRef {
  code: "extra" | "missing" | "different";
  message: string;
}

export interface Restored extends Installed {
  from: "store" | "origin";
  /** The other version that was installed. */
  trash: TrashEntry | null;
}

/** What bare `install` did. */
export interface LockInstall {
  restored: Restored[];
  /** These had the locked bytes already, and keep their status. */
  unchanged: Installed[];
}

/** One reviewer's record of one extension. Only a `valid` one counts for anything. */
export interface SignedReview {
  /** `stale`: well signed, but for other bytes or boundaries. */
  status: "valid" | "stale" | "expired" | "withdrawn" | "invalid";
  /** Relative to the workspace. */
  file: string;
  /** Absent when the record is invalid. */
  fingerprint?: string;
  /** Only claimed. The key proves nothing about the name. */
  name?: string;
  /** Whether this workspace trusts the key as a reviewer's. */
  trusted: boolean;
  /** The ids of the signed boundaries. Empty unless the record is valid. */
  boundaries: string[];
  /** For each signed server with packages, the hash that covers them. */
  packages?: Record<string, string>;
  /** When it counts no longer, if its reviewer set a time. */
  expiresAt?: string;
  /** Why it is not valid. */
  reason?: string;
}

/** A key that this workspace trusts, or that signed one of its records. */
export interface Reviewer {
  fingerprint: string;
  /** As its records claim it. */
  name?: string;
  /** Absent when the key is not trusted. */
  trustedAt?: string;
}

export interface ReviewedExtension extends ExtensionRef {
  name: string;
  digest: string;
  /** The signed ones, which are approved with it. */
  boundaries: Boundary[];
  /** The ids of boundaries that are approved now but not signed, and so lose their approval. */
  withdrawn: string[];
  /** Present when a publisher signed it. That key needs trust of its own. */
  publisher?: { fingerprint: string; name: string; trusted: boolean };
  /** Whether it is already enabled with these bytes and exactly these boundaries. */
  upToDate: boolean;
}

/** All that one reviewer has signed of what is installed. */
export interface ReviewedSet {
  reviewer: Reviewer;
  /** Covers the reviewer and every id, digest and boundary. It is the same on every machine. */
  hash: string;
  extensions: ReviewedExtension[];
  /** What is installed and not in the set. */
  excluded: (ExtensionRef & { reason: string })[];
}

export function untrustedPublishers({ extensions }: ReviewedSet): string[] {
  const keys = extensions.flatMap(({ publisher }) =>
    publisher === undefined || publisher.trusted ? [] : [publisher.fingerprint],
  );
  return [...new Set(keys)];
}
