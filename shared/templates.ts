import type { ExtensionKind } from "./extension.ts";

export const TEMPLATE_IDS = ["skill", "codeagent", "cortex"] as const;

/** A format in which a new package can be made. */
export type Template = (typeof TEMPLATE_IDS)[number];

interface TemplateTraits {
  kind: ExtensionKind;
  hasAuthor: boolean;
  /** It has code to build, and comes in advanced and TypeScript variants. */
  hasProgram: boolean;
  /** Whether its id may hold capitals and underscores. */
  keepsSpelling: boolean;
  /** The words after `run <id>` that try it. */
  firstCall?: string[];
}

export const TEMPLATES: Record<Template, TemplateTraits> = {
  skill: { kind: "skill", hasAuthor: false, hasProgram: false, keepsSpelling: false },
  codeagent: {
    kind: "plugin",
    hasAuthor: true,
    hasProgram: false,
    keepsSpelling: false,
    firstCall: ["--tool", "list-files"],
  },
  cortex: {
    kind: "plugin",
    hasAuthor: true,
    hasProgram: true,
    keepsSpelling: true,
    firstCall: ["greet"],
  },
};

export const DEFAULT_TEMPLATE: Record<ExtensionKind, Template> = {
  skill: "skill",
  plugin: "cortex",
};
