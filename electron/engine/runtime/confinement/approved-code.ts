import { join } from "node:path";
import { type AccessSettings, withSettings } from "../../../../shared/access.ts";
import { type Hint, suggestIn } from "../../../../shared/hint.ts";
import type { Command } from "../../base/process/tree.ts";
import { openWorkspace } from "../../base/workspace.ts";
import { hookOwnerRef } from "../../delivery/hook-owner.ts";
import { dataFolder } from "../../delivery/whole/data-folder.ts";
import { dataPath } from "../../state/data-path.ts";
import type { Code, Sealed } from "../../trust/approved.ts";
import { accessSettings, guardSettings } from "../../trust/policy/access-settings.ts";
import type { Policy } from "../../trust/policy/policy.ts";
import { RulesReader } from "../../trust/policy/rules-reader.ts";
import { type Cause, likelyCause } from "./cause.ts";
import { confine } from "./confine.ts";
import { withGitSettings } from "./git-settings.ts";
import { settingHint } from "./setting-hint.ts";
import type { Scope } from "./view.ts";

interface Run {
  /** Folders that it needs, besides the sealed copy and the plugin's data. */
  code?: string[];
  data?: string[];
  /** The caller's, where it has one with flags. Without it the project's files are read. */
  policy?: Pick<Policy, "current">;
}

type Owner = Omit<Code, "boundary">;
/** Code that is known by name alone, as a delivered hook is. */
export type NamedCode = Omit<Code, "sealed"> & {
  sealed: Pick<Sealed, "kind" | "id" | "workspace">;
};

export function settingsFor(
  { sealed, isGuard }: Omit<NamedCode, "boundary">,
  project: string,
  { policy }: Run = {},
): AccessSettings {
  const { workspace } = sealed;
  const effective =
    policy?.current() ??
    new RulesReader(workspace.root === project ? workspace : openWorkspace(project)).read();
  return isGuard ? guardSettings(effective) : accessSettings(effective);
}

/** Undefined for code that was not approved as confined. */
export function scopeOf(owner: Owner, project: string, run: Run = {}): Scope | undefined {
  const { sealed, access } = owner;
  if (!access?.confined) {
    return undefined;
  }
  const { code = [], data = [] } = run;
  const settings = settingsFor(owner, project, run);
  return {
    access: withSettings(access, settings),
    isReadOnly: settings.readOnly !== undefined,
    project,
    home: sealed.workspace.home,
    code: [sealed.folder, ...code],
    data: [dataFolder(sealed), ...data],
    // Beside its data and not in it, where it could put a link in place of one of these folders.
    ownHome: join(dataPath(sealed), "../../homes", sealed.id),
  };
}

/** The command that runs `given` with the access of its approval. It refuses where none can. */
export function commandFor(code: Code, given: Command, project: string, run?: Run): Command {
  const scope = scopeOf(code, project, run);
  return scope === undefined ? given : confine(...withGitSettings(given, scope));
}

export function stepFor({ sealed, boundary }: NamedCode, { text, words }: Cause): Hint {
  const scope = sealed.workspace.personal ? sealed.workspace : undefined;
  const sentences = `It is confined, and ${text}. Only if you trust it with more, widen its access.`;
  return suggestIn(scope, sentences, "approve", hookOwnerRef(sealed.id), boundary, ...words);
}

/** The cause and the step, if what the code said points at its confinement. */
export function hintFor(
  code: NamedCode,
  said: string,
  project: string = code.sealed.workspace.root,
  run: Run = {},
): Hint | undefined {
  if (!code.access?.confined) {
    return undefined;
  }
  const settings = settingsFor(code, project, run);
  const cause = likelyCause(said, withSettings(code.access, settings));
  return cause && (settingHint(cause, settings) ?? stepFor(code, cause));
}
