import { join } from "node:path";
import type { WorkspaceInfo } from "../../../shared/workspace.ts";
import { managedFile } from "./adapter.ts";

function systemFolder(): string {
  return process.platform === "win32"
    ? join(process.env.ProgramData ?? "C:\\ProgramData", "OpenAI", "Codex")
    : "/etc/codex";
}

/** What the administrator requires. */
export function requirementsFile(): string {
  return managedFile(systemFolder(), "requirements.toml");
}

export function configFolder({ root, personal }: WorkspaceInfo, user: string): string {
  return personal ? user : join(root, ".codex");
}
