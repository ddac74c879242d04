import { COPY_PROFILE, DEFAULT_PROFILE, KIB, MIB, type Profile } from "../base/snapshot/profile.ts";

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

/** A bundle brings all that its server imports. */
export const BUNDLE_PROFILE: Profile = {
  ...COPY_PROFILE,
  name: "MCP bundle",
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
