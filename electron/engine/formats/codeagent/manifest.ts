import type { BuiltInTool } from "../../../../shared/extension.ts";

// Written out, so that the SDK's types need no library. The compiler holds them to the schema.

export type PermissionId =
  "workspace.read" | "workspace.write" | "artifact.write" | "shell.execute" | "mcp.start";

export type ContributionField =
  "instructions" | "tools" | "skills" | "commands" | "agents" | "ui" | "mcp";

interface ManifestTool {
  name: string;
  description?: string;
  target: BuiltInTool;
  permissions?: PermissionId[];
}

interface ManifestSkill {
  name: string;
  description?: string;
  instructions: string;
  tools?: string[];
  permissions?: PermissionId[];
}

interface ManifestCommand {
  name: string;
  description?: string;
  prompt: string;
}

interface ManifestAgent {
  name: string;
  description?: string;
  instructions: string;
  tools: BuiltInTool[];
  permissions?: PermissionId[];
}

export type ManifestElement =
  | { type: "text"; text: string }
  | { type: "key_value"; label: string; value: string }
  | { type: "badge"; text: string; tone?: "neutral" | "success" | "warning" }
  | { type: "command"; label?: string; command: string }
  | { type: "agent"; label?: string; agent: string };

interface ManifestView {
  id: string;
  title: string;
  elements: ManifestElement[];
}

export interface ManifestCredential {
  name: string;
  label?: string;
  description?: string;
  required?: boolean;
  secret?: boolean;
}

export interface ManifestServer {
  name: string;
  command: string;
  args?: string[];
  permissions?: PermissionId[];
  credentials?: ManifestCredential[];
}

/** A CodeAgent `plugin.json`, as it is written. */
export interface PluginManifest {
  $schema?: string;
  manifestVersion: 1;
  id: string;
  name: string;
  version: string;
  description: string;
  permissions?: PermissionId[];
  contributions?: ContributionField[];
  instructions?: string;
  tools?: ManifestTool[];
  skills?: ManifestSkill[];
  commands?: ManifestCommand[];
  agents?: ManifestAgent[];
  ui?: ManifestView[];
  mcp?: ManifestServer[];
  publisher?: { name: string };
  /** The SHA-256 of every other file of the package, by path. */
  files?: Record<string, string>;
  signature?: { algorithm: "ed25519"; publicKey: string; value: string };
}
