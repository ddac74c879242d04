import type { ExtensionRef } from "./extension.ts";
import { blank, type Hint, joinHints, suggest, suggestIn, type Word } from "./hint.ts";
import type { WorkspaceInfo } from "./workspace.ts";

export const SYNC: Hint = suggest("Bring your agents up to date.", "sync");

export function reviewAndEnable(extension: ExtensionRef): Hint {
  return suggest("Review and enable it.", "enable", extension);
}

export function reviewAndApprove(extension: ExtensionRef, boundary: string): Hint {
  return suggest("Review and approve it.", "approve", extension, boundary);
}

export function seeContents(extension: ExtensionRef): Hint {
  return suggest("See what it has, and what awaits approval.", "show", extension);
}

/** For an extension whose folder is gone. */
export function restoreOrForget(extension: ExtensionRef, wasApproved: boolean): Hint {
  const restore = suggest("Put the approved version back.", "restore", extension);
  const forget = suggest("Or forget it.", "remove", extension);
  return joinHints(wasApproved ? restore : "Import it again.", forget);
}

export function scanFor(text: string, what: "source" | "folder" = "source"): Hint {
  return suggest(text, "scan", blank(what));
}

export function signIt(text: string, ...words: Word[]): Hint {
  return suggest(text, "sign", blank("folder"), ...words);
}

export function giveSource(text: string, extension?: ExtensionRef): Hint {
  const source = ["--source", blank("source")];
  return extension === undefined
    ? suggest(text, "update", blank("id"), ...source)
    : suggest(text, "update", extension, ...source);
}

export function giveToken(text: string): Hint {
  return suggest(text, "github-token");
}

export function giveCredential(
  plugin: ExtensionRef & { workspace: WorkspaceInfo },
  server: string,
  field: Word = blank("field"),
): Hint {
  return suggestIn(plugin.workspace, "Enter its value.", "credentials set", plugin, server, field);
}

export function giveSetting(
  plugin: ExtensionRef & { workspace: WorkspaceInfo },
  key: string,
): Hint {
  return suggestIn(plugin.workspace, "Set it.", "config set", plugin, key, blank("value"));
}
