import type { Problem } from "./failure.ts";
import type { FormatId } from "./format-id.ts";
import type { HookContribution } from "./hook.ts";
import type { LocalTool, ToolHook } from "./local-tool.ts";
import type { Program, ProgramCommand, ProgramHook, ProgramTool, SettingField } from "./program.ts";
import type { OAuthSettings } from "./sign-in.ts";

export type ExtensionKind = "skill" | "plugin";

export type Severity = "high" | "medium" | "low";

export const SEVERITY_ORDER: Record<Severity, number> = { high: 0, medium: 1, low: 2 };

/** Names one extension of a workspace. Ids are unique per kind, ignoring case. */
export interface ExtensionRef {
  kind: ExtensionKind;
  id: string;
}

/** Something an extension says it needs. A declaration, never a grant. */
export interface Permission {
  /** As the manifest spells it, such as `shell.execute`. */
  id: string;
  /** The consequence in plain words, such as "Can run shell commands as you". */
  summary: string;
  severity: Severity;
}

export type BuiltInTool = "read" | "ls" | "find" | "grep" | "write" | "edit" | "bash";

export type ViewElement =
  | { type: "text"; text: string }
  | { type: "key_value"; label: string; value: string }
  | { type: "badge"; text: string; tone: "neutral" | "success" | "warning" }
  | { type: "command"; label: string; command: string }
  | { type: "agent"; label: string; agent: string };

export interface CredentialField {
  /** The environment variable that carries the value. */
  name: string;
  label: string;
  description: string;
  required: boolean;
  secret: boolean;
  /** The key of the plugin's option that gives it its value. */
  option?: string;
}

/** Stands where a server's name does, for a sensitive option that none of the servers uses. */
export const OPTIONS_OWNER = "user_config";

/** A field of a manifest's `userConfig`. A plain one is also among the plugin's settings. */
export interface PluginOption extends SettingField {
  title: string;
  /** As the manifest has it, such as `directory`. */
  declaredType: string;
  sensitive: boolean;
}

export type Placeholder =
  /** `folder` is where the plugin starts within the sealed copy, usually `""`. */
  | { type: "plugin-root"; folder: string }
  | { type: "plugin-data" }
  | { type: "workspace" }
  | { type: "credential"; name: string; fallback?: string };

/**
 * What each piece of text such as `${TOKEN:-none}` stands for. They are replaced in one pass when
 * something runs, and any other text is literal.
 */
export type Placeholders = Record<string, Placeholder>;

/** As the manifest wrote it, placeholders included. */
export type McpTransport =
  | { type: "stdio"; command: string; args: string[]; env?: Record<string, string>; cwd?: string }
  | { type: "http" | "sse"; url: string; headers: Record<string, string> };

interface Described {
  name: string;
  description: string;
}

interface Converted {
  /** The files that its text was taken from, where no agent is given them as they are. */
  readFrom?: string[];
}

interface AgentReadable extends Described, Converted {
  /**
   * The Markdown file that agents load as it is, and so may execute parts of.
   * Absent when the text sits in a manifest, where it is inert.
   */
  file?: string;
  /** In that file. */
  placeholders?: Placeholders;
  /** The boundary that it waits for, where the digest alone is not enough. */
  boundary?: string;
  /** Set if it lies outside the usual layout, as a README among commands does. */
  irregular?: true;
  /** Set if only an agent that loads the plugin whole can have it: why the others go without. */
  wholeOnly?: Pick<Omission, "reason" | "cause">;
}

export interface InstructionsContribution extends Converted {
  kind: "instructions";
  name: string;
  text: string;
  /** The boundary that it waits for, where the digest alone is not enough. */
  boundary?: string;
}

export interface ToolContribution extends Described {
  kind: "tool";
  target: BuiltInTool;
}

export interface SkillContribution extends AgentReadable {
  kind: "skill";
  instructions: string;
  tools: string[];
  /** Its folder's name, if that differs: Claude Code lists a plugin's skill by it. */
  listedAs?: string;
  /** Set if some agent cannot parse its frontmatter. */
  needsRepair?: boolean;
}

export interface CommandContribution extends AgentReadable {
  kind: "command";
  prompt: string;
}

export interface AgentContribution extends AgentReadable {
  kind: "agent";
  instructions: string;
  /** The only tools that it may use, so an empty list allows none. Absent where it sets no limit. */
  tools?: string[];
  /** The only coding agents that it is meant for. Absent for all. */
  targets?: string[];
  /** The skill that stands in for it where an agent cannot be delivered. */
  fallbackSkill?: string;
}

export interface ViewContribution {
  kind: "view";
  name: string;
  title: string;
  elements: ViewElement[];
}

export interface Declared {
  /** Where its command or address is written, when the reader knows. */
  declaredAt?: { file: string; line: number };
}

export interface McpContribution extends Declared {
  kind: "mcp";
  name: string;
  transport: McpTransport;
  credentials: CredentialField[];
  placeholders?: Placeholders;
  oauth?: OAuthSettings;
  /** Set if it has no `cwd`, and does not need to start in the sealed copy. */
  startsInProject?: boolean;
}

export type Contribution =
  | InstructionsContribution
  | ToolContribution
  | SkillContribution
  | CommandContribution
  | AgentContribution
  | ViewContribution
  | McpContribution
  | HookContribution
  | ProgramCommand
  | ProgramTool
  | ProgramHook
  | LocalTool
  | ToolHook;

type BoundaryKind =
  "mcp" | "tool" | "hook" | "member" | "native-code" | "agent-code" | "active-content";

/** One thing that is approved on its own. */
export interface BoundaryDeclaration {
  /** `mcp:`, `tool:` or `hook:` and a name, `native-code`, `active-content`, or a member's reference. */
  id: string;
  kind: BoundaryKind;
  /** What approving it allows, in one plain sentence. */
  summary: string;
  /** The exact command lines or settings, one a line. */
  details: string[];
  /** What a reviewer should know that the details do not say, such as code that is not sealed. */
  caveat?: string;
  /** What is left of `caveat` once the packages of a runner such as `npx` are sealed. */
  caveatIfSealed?: string;
  /** For what starts code: whether that code is in the package. */
  codeIsSealed?: boolean;
  /** The JSON that the boundary's hash covers, together with the digest. */
  declaration: unknown;
  /** Its hash, where the format defines a contract that is narrower than the digest. */
  contractHash?: string;
  /** The paths of the snapshot that such a contract covers. */
  files?: string[];
  /** A required one blocks the whole composite plugin until it is approved. Absent where nothing says. */
  requirement?: "required" | "optional" | "recommended";
}

export type Signature =
  | { status: "unsigned" }
  | { status: "valid"; fingerprint: string; covers: "manifest" | "all-files" }
  | { status: "invalid"; fingerprint?: string; problems: Problem[] };

/** A manifest field that has no place of its own in the model. Shown, and grants nothing. */
export interface MetadataEntry {
  key: string;
  value: string;
}

/** A part of a package that is copied and hashed, but that Plugseal will not run or deliver. */
export interface Omission {
  /** Such as `LSP servers` or `PreToolUse hook of type prompt`. */
  part: string;
  file: string;
  reason: string;
  /** Set if nothing works differently without it, so that its extension still reads as delivered. */
  cause?: "harmless";
}

/** Another plugin that this one needs. It is an extension of its own, with its own approval. */
export interface Requirement {
  id: string;
  /** Where the format has one, the identity that the other must have, or its stable id. */
  identity?: string;
  /** A range as npm writes them. Absent for any version. */
  versions?: string;
  optional: boolean;
}

/**
 * A format's own hash of what a package registers. It covers no code, so a person who accepts it
 * has approved nothing.
 */
export interface CommandHash {
  hash: string;
  /** What the format's own tools print for review, the hash included. */
  summary: Record<string, unknown>;
}

/** What a package is read with besides its bytes. It comes from where the package was declared. */
export interface Placement {
  /** The source that its identity starts with. */
  sourceId?: string;
  /** Whether that source selects it for everyone. This is intent, and approves nothing. */
  selected?: "required" | "recommended";
  /** For a package with no manifest, the script that is loaded, or the package.json that names it. */
  module?: string;
  options?: Record<string, unknown>;
  optionsById?: Record<string, Record<string, unknown>>;
}

/** Asks that the members be delivered as one package of each agent's own, and not one by one. */
export interface CompositePlugin {
  name: string;
  version: string;
  /** The folder that such packages share, for an agent that keeps them apart from skills. */
  family: string;
  /** The file that says where it came from, and the facts that it starts with. */
  provenanceFile: string;
  provenance: Record<string, unknown>;
}

/** A part that only a whole plugin has, such as an LSP server. Paths start at the plugin's folder. */
export interface TreePart {
  /** Such as `The programs in bin/`. */
  label: string;
  /** The one that it waits for. Absent for a part that runs nothing. */
  boundary?: string;
  /** The author's files that come with it. */
  files?: string[];
  /** What it adds to a JSON file of the copy. */
  declares?: { file: string; value: object };
}

/** A plugin whose author laid it out for an agent to load as it is. */
export interface PluginTree {
  /** Where it starts within the snapshot, usually `""`. */
  folder: string;
  /** What an agent puts before the names of its parts. */
  name: string;
  /** The manifest's fields that only describe it. */
  about: Record<string, unknown>;
  /** The paths that its manifest has to name, in Claude Code's spelling. */
  places: Partial<Record<"skills" | "commands" | "agents" | "outputStyles" | "themes", string[]>>;
  parts: TreePart[];
  /** Commands that the manifest defines, by name. */
  inlineCommands?: Record<string, { source?: string }>;
  /** Files of the snapshot that no copy has: declarations, and items that could not be read. */
  cut: string[];
}

/** A skill or plugin in neutral terms. Nothing after a format's reader asks which format it was. */
export interface Extension extends ExtensionRef {
  format: FormatId;
  /** The format's own name for it, such as `company:review`. */
  identity?: string;
  /** Another name that the format lets others require it by. */
  stableId?: string;
  placement?: Placement;
  name: string;
  description: string;
  /** Fields that the manifest lacks, and that were taken from the folder or the text. */
  derived: ("name" | "description")[];
  version?: string;
  publisher?: string;
  manifestPath: string;
  /** Manifests of other formats in the same folder, which were not read. */
  otherManifests: string[];
  manifestDigest?: string;
  metadata: MetadataEntry[];
  signature: Signature;
  permissions: Permission[];
  contributions: Contribution[];
  program?: Program;
  /** Set while the file of `program` is missing. Such a project is never imported or approved. */
  unbuilt?: Problem;
  settings?: SettingField[];
  options?: PluginOption[];
  requires?: Requirement[];
  surface?: CommandHash;
  bundle?: CompositePlugin;
  tree?: PluginTree;
  boundaries: BoundaryDeclaration[];
  omissions: Omission[];
  warnings: Problem[];
}

/** The id of the boundary of what makes an agent execute or grant. */
export const ACTIVE_CONTENT = "active-content";

/** The id of the boundary of a plugin's own program, where that is not WebAssembly. */
export const NATIVE_CODE = "native-code";
