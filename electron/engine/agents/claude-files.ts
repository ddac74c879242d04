import { homedir } from "node:os";
import { join } from "node:path";
import { namesIn } from "../base/files/names-in.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import { managedFile } from "./adapter.ts";

function systemFolder(): string {
  if (process.platform === "win32") {
    return join(process.env.ProgramFiles ?? "C:\\Program Files", "ClaudeCode");
  }
  return process.platform === "darwin"
    ? "/Library/Application Support/ClaudeCode"
    : "/etc/claude-code";
}

function dropIns(folder: string): string[] {
  try {
    const names = namesIn(folder).filter((name) => /^[^.].*\.json$/.test(name));
    return names.sort().map((name) => join(folder, name));
  } catch (error) {
    expectedFailure(error);
    return [];
  }
}

export function mainManagedSettings(): string {
  return managedFile(systemFolder(), "managed-settings.json");
}

/** The administrator's settings, the file that wins first. */
export function managedSettings(): string[] {
  const added = dropIns(managedFile(systemFolder(), "managed-settings.d"));
  return [mainManagedSettings(), ...added].reverse();
}

export function managedServers(): string {
  return managedFile(systemFolder(), "managed-mcp.json");
}

/** The project's and the user's settings, the file that wins first. */
export function ownSettings(folder: string, user: string): string[] {
  return [
    join(folder, "settings.local.json"),
    join(folder, "settings.json"),
    join(user, "settings.json"),
  ];
}

/** Holds the user's servers, and what Claude Code remembers of each project. */
export function stateFile(user: string): string {
  const isMoved = user !== join(homedir(), ".claude");
  return join(isMoved ? user : homedir(), ".claude.json");
}

/** Claude Code writes these with forward slashes on Windows too. */
export function projectKey(folder: string): string {
  return process.platform === "win32" ? folder.replaceAll("\\", "/") : folder;
}
