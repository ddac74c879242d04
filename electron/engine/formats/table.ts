import type { FormatId } from "../../../shared/extension.ts";
import { DEFAULT_PROFILE, STRICT_PROFILE } from "../snapshot/profile.ts";
import type { TreeEntry } from "../snapshot/tree.ts";
import type { Format, PackageRoot } from "./format.ts";

/** Beside a SKILL.md, another application's plugin.json is just one of the skill's files. */
async function locateCodeAgent(root: PackageRoot): Promise<TreeEntry | undefined> {
  const manifest = root.find("plugin.json");
  if (manifest === undefined || root.find("SKILL.md") === undefined) {
    return manifest;
  }
  const text = await root.peek(manifest);
  return text?.includes('"manifestVersion"') ? manifest : undefined;
}

/** In order of precedence: the first format to locate a manifest reads the folder. */
const TABLE: Partial<Record<FormatId, Omit<Format, "id">>> = {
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
    locate: async (root) => root.find("SKILL.md"),
    loadReader: async () => (await import("./skill/read.ts")).readSkill,
  },
};

export function formatById(id: FormatId): Format {
  return { id, ...TABLE[id] } as Format;
}

export const FORMATS: Format[] = (Object.keys(TABLE) as FormatId[]).map(formatById);
