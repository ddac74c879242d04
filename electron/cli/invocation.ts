import { commandLine } from "../../shared/command-line.ts";
import type { ExtensionKind } from "../../shared/extension.ts";
import { Refusal } from "../../shared/failure.ts";
import type { Hint } from "../../shared/hint.ts";
import { chooseWorkspace, type Workspace } from "../engine/api/workspaces.ts";

export interface GlobalOptions {
  json?: boolean;
  workspace?: string;
  global?: boolean;
  /** Set under `plugin`, whose commands concern no other kind. */
  only?: ExtensionKind;
}

export function usage(message: string, hint: Hint = "Run `plugseal --help`."): Refusal {
  return new Refusal("usage", message, hint);
}

export function workspaceOf(options: GlobalOptions): Workspace {
  return chooseWorkspace(options.global ?? false, options.workspace);
}

/** The flags that aim another command at the same workspace. */
export function workspaceFlags({ workspace, global }: GlobalOptions): string[] {
  const project = workspace === undefined ? [] : ["-C", workspace];
  return global ? ["--global"] : project;
}

/** A command to paste, aimed at the same workspace as the one that is running. */
export function suggestion(options: GlobalOptions, ...words: string[]): string {
  return commandLine(["plugseal", ...words, ...workspaceFlags(options)]);
}
