import { join } from "node:path";
import { accessLines, type Confinement, withSettings } from "../../../../shared/access.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { type Hint, suggest } from "../../../../shared/hint.ts";
import type { Command } from "../../base/process/tree.ts";
import type { Workspace } from "../../base/workspace.ts";
import { ownConfig } from "../../trust/policy/locations.ts";
import { Policy } from "../../trust/policy/policy.ts";
import { shellConfinement } from "../../trust/shell-access.ts";
import { likelyCause } from "./cause.ts";
import { confine } from "./confine.ts";
import { withGitSettings } from "./git-settings.ts";
import { settingHint } from "./setting-hint.ts";

/** The built-in shell's access for one call. It is settled before the question, and then holds. */
export class Shell {
  readonly #caller: Workspace;
  readonly #confinement: Confinement;

  constructor(caller: Workspace, policy: Policy = new Policy(caller)) {
    this.#caller = caller;
    this.#confinement = shellConfinement(policy.current());
  }

  /** What a question about a command adds to it: only where it can do more than by default. */
  warnings(): string[] {
    return accessLines(this.#confinement).flatMap(({ text, isWarning }) => (isWarning ? text : []));
  }

  commandFor(given: Command): Command {
    const { access, settings, obstacle } = this.#confinement;
    if (!access.confined) {
      return given;
    }
    if (obstacle !== undefined) {
      const message = `This system cannot hold a command to ${settings?.offline ?? settings?.readOnly}.`;
      throw new Refusal("denied", message, obstacle);
    }
    const { root, home, stateFolder } = this.#caller;
    const scope = {
      access: withSettings(access, settings),
      isReadOnly: settings?.readOnly !== undefined,
      project: root,
      home,
      code: [],
      data: [],
      ownHome: join(stateFolder, "shell-home"),
    };
    return confine(...withGitSettings(given, scope));
  }

  /** The cause and the step, if what a command said points at its confinement. */
  hintFor(said: string): Hint | undefined {
    const { access, settings } = this.#confinement;
    const cause = access.confined ? likelyCause(said, withSettings(access, settings)) : undefined;
    if (cause === undefined) {
      return undefined;
    }
    const file = ownConfig(this.#caller).path;
    const byPath = cause.words.includes("--unconfined")
      ? ""
      : `add the path to writable_roots under [sandbox_workspace_write] in ${file}, or `;
    const sentences = `The shell is confined, and ${cause.text}. For the user to decide: ${byPath}lift the shell's confinement.`;
    return (
      settingHint(cause, settings) ??
      suggest(sentences, "permissions", "set", "sandbox_mode", "danger-full-access")
    );
  }
}
