export const KIB = 1024;
export const MIB = 1024 * KIB;

/** The limits within which one extension is read. Each is the largest value that is allowed. */
export interface Profile {
  name: "strict" | "default" | "Cortex" | "dalo" | "dalo plugin" | "dalo agent" | "CodeWork";
  manifestBytes: number;
  files: number;
  /** Files, folders and whatever is left out. */
  entries: number;
  totalBytes: number;
  /** Of any one file, where that is less than the total. */
  fileBytes?: number;
  /** Levels of folders below the root. */
  depth: number;
  /** What becomes of symbolic links and special files. */
  links: "refuse" | "leave-out";
  /** The name of a compiler's working folder, which is left out at any depth. */
  buildFolder?: string;
  /** Whether `node_modules` is part of the snapshot, and not left out. */
  keepsDependencies?: boolean;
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

export const CORTEX_PROFILE: Profile = {
  name: "Cortex",
  manifestBytes: 256 * KIB,
  files: 1024,
  entries: 10_000,
  totalBytes: 64 * MIB,
  depth: 16,
  links: "refuse",
  buildFolder: "target",
};

export const CODEWORK_PROFILE: Profile = {
  ...DEFAULT_PROFILE,
  name: "CodeWork",
  files: 10_000,
  entries: 20_000,
  depth: 32,
  keepsDependencies: true,
};

/** For the plugin's own folder. */
export const DALO_PLUGIN_PROFILE: Profile = {
  name: "dalo plugin",
  manifestBytes: MIB,
  files: 4096,
  entries: 4096,
  totalBytes: 256 * MIB,
  fileBytes: 64 * MIB,
  depth: 32,
  links: "refuse",
};

export const DALO_AGENT_PROFILE: Profile = {
  ...DALO_PLUGIN_PROFILE,
  name: "dalo agent",
  files: 256,
  entries: 256,
  totalBytes: 16 * MIB,
  depth: 16,
};

/** For a whole snapshot: the plugin's folder, two levels down, and its members. */
export const DALO_PROFILE: Profile = {
  ...DALO_PLUGIN_PROFILE,
  name: "dalo",
  files: 10_000,
  entries: 10_000,
  depth: DALO_PLUGIN_PROFILE.depth + 2,
};

/** Wider than any format's, or a large package could not be recognised once it is written. */
export const COPY_PROFILE: Profile = {
  ...DEFAULT_PROFILE,
  files: 20_000,
  entries: 40_000,
  totalBytes: 300 * MIB,
  depth: 40,
};
