import { join } from "node:path";
import { type Hint, suggestIn } from "../../../../shared/hint.ts";
import type { Command } from "../../base/process/tree.ts";
import { dataFolder } from "../../delivery/whole/data-folder.ts";
import { dataPath } from "../../state/store.ts";
import type { Code } from "../../trust/approved.ts";
import { type Cause, likelyCause } from "./cause.ts";
import { confine } from "./confine.ts";
import type { Scope } from "./view.ts";

/** Folders that one run needs, besides the sealed copy and the plugin's data. */
type OwnFolders = Partial<Pick<Scope, "code" | "data">>;

/** Undefined for code that was not approved as confined. */
export function scopeOf(
  { sealed, access }: Omit<Code, "boundary">,
  project: string,
  { code = [], data = [] }: OwnFolders = {},
): Scope | undefined {
  if (!access?.confined) {
    return undefined;
  }
  return {
    access,
    project,
    home: sealed.workspace.home,
    code: [sealed.folder, ...code],
    data: [dataFolder(sealed), ...data],
    // Beside its data and not in it, where it could put a link in place of one of these folders.
    ownHome: join(dataPath(sealed), "../../homes", sealed.id),
  };
}

/** The command that runs `given` with the access of its approval. It refuses where none can. */
export function commandFor(code: Code, given: Command, project: string, own?: OwnFolders): Command {
  const scope = scopeOf(code, project, own);
  return scope === undefined ? given : confine(given, scope);
}

export function stepFor({ sealed, boundary }: Code, { text, words }: Cause): Hint {
  const scope = sealed.workspace.personal ? sealed.workspace : undefined;
  const sentences = `It is confined, and ${text}. Only if you trust it with more, widen its access.`;
  return suggestIn(scope, sentences, "approve", sealed, boundary, ...words);
}

/** The cause and the step, if what the code said points at its confinement. */
export function hintFor(code: Code, said: string): Hint | undefined {
  const cause = code.access?.confined ? likelyCause(said, code.access) : undefined;
  return cause && stepFor(code, cause);
}
