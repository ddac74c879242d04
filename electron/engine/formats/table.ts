import type { ExtensionKind } from "../../../shared/extension.ts";
import type { FormatId } from "../../../shared/format-id.ts";
import { DEFAULT_PROFILE, STRICT_PROFILE } from "../base/snapshot/profile.ts";
import { locateCodeWork, locateModule } from "./codework/locate.ts";
import type { Format } from "./format.ts";
import {
  CLAUDE_MANIFEST,
  CODEX_MANIFEST,
  CURSOR_MANIFEST,
  GEMINI_MANIFEST,
  locateAgentPlugins,
  locateBundle,
  locateCodeAgent,
  locateCortex,
  locateDalo,
  locateIfAlone,
  locateWithoutManifest,
} from "./manifests.ts";
import { BUNDLE_PROFILE, CODEWORK_PROFILE, CORTEX_PROFILE, DALO_PROFILE } from "./profiles.ts";

/** In order of precedence: the first format to locate a manifest reads the folder. */
const TABLE: Record<FormatId, Omit<Format, "id">> = {
  codeagent: {
    kind: "plugin",
    label: "CodeAgent plugin",
    profile: STRICT_PROFILE,
    perWorkspace: 64,
    canRename: false,
    locate: locateCodeAgent,
    loadReader: async () => (await import("./codeagent/read.ts")).readCodeAgent,
  },
  skill: {
    kind: "skill",
    label: "Skill",
    profile: DEFAULT_PROFILE,
    canRename: true,
    // Claude Code takes it for a plugin's skill. What is installed as a skill stays one.
    locate: (root, { role }) =>
      role !== "installed" && root.find(CLAUDE_MANIFEST)?.type === "file"
        ? undefined
        : root.find("SKILL.md"),
    loadReader: async () => (await import("./skill/read.ts")).readSkill,
  },
  claude: {
    kind: "plugin",
    label: "Claude Code plugin",
    profile: DEFAULT_PROFILE,
    canRename: false,
    locate: (root) => root.find(CLAUDE_MANIFEST),
    locateWithoutManifest,
    loadReader: async () => (await import("./vendor/read.ts")).readClaude,
  },
  codex: {
    kind: "plugin",
    label: "Codex plugin",
    profile: DEFAULT_PROFILE,
    canRename: false,
    locate: (root) => root.find(CODEX_MANIFEST),
    loadReader: async () => (await import("./vendor/read.ts")).readCodex,
  },
  "agent-plugins": {
    kind: "plugin",
    label: "Agent Plugins 1.0 plugin",
    profile: DEFAULT_PROFILE,
    canRename: false,
    locate: locateAgentPlugins,
    loadReader: async () => (await import("./vendor/read.ts")).readAgentPlugins,
  },
  cortex: {
    kind: "plugin",
    label: "Cortex plugin",
    profile: CORTEX_PROFILE,
    ownFolder: ".cortex/plugins",
    keepsItsId: true,
    canRename: false,
    locate: locateCortex,
    programToBuild: async (manifest) => (await import("./cortex/read.ts")).programIn(manifest),
    loadReader: async () => (await import("./cortex/read.ts")).readCortex,
  },
  dalo: {
    kind: "plugin",
    label: "dalo plugin",
    profile: DALO_PROFILE,
    canRename: false,
    isPartOfSource: true,
    locate: locateDalo,
    validateSource: async (source, id, open) =>
      (await import("./dalo/validate-source.ts")).validateDaloSource(source, id, open),
    gather: async (tree, from) => (await import("./dalo/gather.ts")).gatherDalo(tree, from),
    loadReader: async () => (await import("./dalo/read.ts")).readDalo,
  },
  codework: {
    kind: "plugin",
    label: "CodeWork plugin",
    profile: CODEWORK_PROFILE,
    canRename: true,
    locate: locateCodeWork,
    locateWithoutManifest: locateModule,
    gather: async (tree, from) => (await import("./codework/gather.ts")).gatherImports(tree, from),
    loadReader: async () => (await import("./codework/read.ts")).loadCodeWorkReader(),
  },
  cursor: {
    kind: "plugin",
    label: "Cursor plugin",
    profile: DEFAULT_PROFILE,
    canRename: false,
    locate: (root) => locateIfAlone(root, CURSOR_MANIFEST),
    loadReader: async () => (await import("./vendor/read.ts")).readCursor,
  },
  gemini: {
    kind: "plugin",
    label: "Gemini CLI extension",
    profile: DEFAULT_PROFILE,
    canRename: false,
    locate: (root) => locateIfAlone(root, GEMINI_MANIFEST),
    loadReader: async () => (await import("./vendor/read.ts")).readGemini,
  },
  mcpb: {
    kind: "plugin",
    label: "MCP bundle",
    profile: BUNDLE_PROFILE,
    canRename: false,
    locate: locateBundle,
    loadReader: async () => (await import("./vendor/read.ts")).readBundle,
  },
};

export function formatById(id: FormatId): Format {
  return { id, ...TABLE[id] };
}

export const FORMATS: Format[] = (Object.keys(TABLE) as FormatId[]).map(formatById);

/** The format of the modules that settings declare. */
export const MODULE_FORMAT: FormatId = "codework";

/** What a folder counts as until it has been read. */
export const USUAL_FORMAT: Record<ExtensionKind, FormatId> = {
  skill: "skill",
  plugin: "codeagent",
};
