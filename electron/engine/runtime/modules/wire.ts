/** What the host and the guest of a set of modules say to each other, inside programs/wire.ts. */

/** A plugin's sealed copy. The guest loads no file that is not listed here with its hash. */
export interface SealedFiles {
  folder: string;
  hashes: Record<string, string>;
}

/** What a module's default export says of itself. */
export interface Identity {
  id: string;
  kind: "tool" | "prompt";
  optIn: boolean;
}

export interface ToolText {
  description: string;
  label?: string;
  promptSnippet?: string;
  promptGuidelines?: string[];
}

export interface RegisteredTool extends ToolText {
  name: string;
  /** The id of the extension that added it. Absent for a built-in tool. */
  owner?: string;
  inputSchema: Record<string, unknown>;
}

export interface Section {
  name: string;
  format: "text" | "list";
}

export interface WrittenSection extends Section {
  entries: string[];
}

/** What the registries hold: at first the built-in parts, and after setup what is offered. */
export interface Registered {
  tools: RegisteredTool[];
  foundation?: string;
  sections: WrittenSection[];
}

export interface Surroundings {
  sessionId: string;
  directory: string;
  paths: Record<string, string>;
}

/** `owner` is an extension's id. */
export type ModuleRequest =
  | { method: "open"; surroundings: Surroundings; builtIn: Registered }
  | { method: "import"; owner: string; files: SealedFiles; entry: string }
  | { method: "setup"; owner: string; options: Record<string, unknown> }
  | { method: "list" }
  | { method: "call"; tool: string; input: unknown };

export type ContentPart =
  { type: "text"; text: string } | { type: "image"; data: string; mimeType: string };

export interface ToolResult {
  content: ContentPart[];
  details?: unknown;
  isError: boolean;
}

export interface ShellOptions {
  cwd?: string;
  env?: Record<string, string>;
}

export type ShellWish = { type: "shell"; command: string | string[] } & ShellOptions;

/** Bytes cross as base64. */
export type FileWish = { type: "file"; path: string } & (
  | { action: "read"; offset?: number; length?: number }
  | { action: "write"; bytes: string }
  | { action: "mkdir" | "rm"; recursive: boolean; force: boolean }
  | { action: "stat" | "readdir" | "exists" | "realpath" }
);

export type Wish = ShellWish | FileWish | { type: "progress"; message: string };
