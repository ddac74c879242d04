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
}

export interface WithheldTool {
  tool: ToolDefinition;
  change: "new" | "changed";
  /** From the pinned definition, both as indented JSON. */
  diff: DiffLine[][];
}

/** A running server's tools, held against their pins. */
export interface ToolList {
  offered: ToolDefinition[];
  withheld: WithheldTool[];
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
}
