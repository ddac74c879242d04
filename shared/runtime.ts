import type { CredentialField } from "./extension.ts";
import type { DiffLine } from "./review.ts";

/** Says whether there is a value, and never what it is. */
export interface CredentialStatus extends CredentialField {
  server: string;
  set: boolean;
}

/** What is pinned of a server's tool: everything that a model reads. */
export interface ToolDefinition {
  name: string;
  title?: string;
  description?: string;
  inputSchema: Record<string, unknown>;
  outputSchema?: Record<string, unknown>;
  annotations?: Record<string, unknown>;
  icons?: unknown[];
  _meta?: Record<string, unknown>;
}

/** `metadata` is the `_meta` and icons of a tool that was pinned without them. */
export const TEXT_KINDS = ["instructions", "prompt", "resource", "template", "metadata"] as const;

/** What a model reads of a server besides its tools, and is pinned in the same way. */
export interface ServerText {
  kind: (typeof TEXT_KINDS)[number];
  /** A prompt's or tool's name, a resource's URI, or a template. Empty for instructions. */
  name: string;
  definition: Record<string, unknown>;
}

export interface WithheldText extends Omit<WithheldTool, "tool"> {
  text: ServerText;
}

export const ASKERS = ["plugseal", "agent"] as const;

/** Who asks the user about an agent's call that no rule covers. */
export type Asker = (typeof ASKERS)[number];

export interface Asking {
  /** Until the user chooses, Plugseal asks. */
  asks?: Asker;
  /** The tools for which the user answered Plugseal's question with "always". */
  always: string[];
}

export interface WithheldTool {
  tool: ToolDefinition;
  change: "new" | "changed";
  /** From the pinned definition, both as indented JSON. Of a new tool, an outline of its words. */
  diff: DiffLine[][];
}

/** A running server's tools, held against their pins. */
export interface ToolList extends Asking {
  offered: ToolDefinition[];
  withheld: WithheldTool[];
  texts: ServerText[];
  withheldTexts: WithheldText[];
  /** Of the whole list as it is now. Approving this hash pins it. */
  hash: string;
}

/** Asks a person to allow one call. */
export interface CallQuestion {
  extension: string;
  tool: string;
  /** The calling project's folder. */
  workspace: string;
  /** The command, path or arguments. */
  detail: string;
  /** Which rule asks. */
  reason: string;
  /** Whether the yes may also be given for every later call of this tool. */
  offersAlways?: true;
}

export type CallAnswer = boolean | "always";
