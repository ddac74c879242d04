export const KIB = 1024;
export const MIB = 1024 * KIB;

/** The limits within which one extension is read. Each is the largest value that is allowed. */
export interface Profile {
  /** As a refusal calls it. */
  name: string;
  manifestBytes: number;
  files: number;
  /** Files, folders and whatever is left out. */
  entries: number;
  totalBytes: number;
  /** Of any one file, where that is less than the total. */
  fileBytes?: number;
  /** Levels of folders below the root. */
  depth: number;
  /** What becomes of special files, and of symbolic links that were not followed. */
  links: "refuse" | "leave-out";
  /** The name of a compiler's working folder, which is left out at any depth. */
  buildFolder?: string;
  /** Whether `node_modules` is part of the snapshot, and not left out. */
  keepsDependencies?: boolean;
  /** Whether a system's litter is, as it was in format version 1. */
  keepsLitter?: boolean;
}

export const STRICT_PROFILE: Profile = {
  name: "strict",
  manifestBytes: 64 * KIB,
  files: 128,
  entries: 256,
  totalBytes: 8 * MIB,
  depth: 8,
  links: "refuse",
};

export const DEFAULT_PROFILE: Profile = {
  name: "default",
  manifestBytes: MIB,
  files: 5000,
  entries: 10_000,
  totalBytes: 100 * MIB,
  depth: 16,
  links: "leave-out",
};

/** Wider than any format's, or a large package could not be recognised once it is written. */
export const COPY_PROFILE: Profile = {
  ...DEFAULT_PROFILE,
  files: 20_000,
  entries: 40_000,
  totalBytes: 300 * MIB,
  depth: 40,
};

/** For all the npm packages that one server runs from. */
export const TREE_PROFILE: Profile = {
  ...DEFAULT_PROFILE,
  name: "package tree",
  files: 100_000,
  entries: 200_000,
  totalBytes: 1024 * MIB,
  depth: 40,
};
