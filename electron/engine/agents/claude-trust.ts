import { valueAt } from "../base/config/values.ts";
import { projectKey, stateFile } from "./claude-files.ts";
import { isThroughConfig, type Rule, type Scene, untrusted, upFrom } from "./restriction.ts";
import { readSettings } from "./settings.ts";

/**
 * Trust is kept for the repository's root, or else for the folder. Outside a repository, that of
 * a folder above spares the question, and lets hooks and servers run. It loads no plugin.
 */
export function claudeTrust({ workspace, user, repository, shown }: Scene): Rule {
  const { file, value } = readSettings(stateFile(user));
  const isTrusted = (folder: string): boolean =>
    valueAt(value, ["projects", projectKey(folder), "hasTrustDialogAccepted"]) === true;
  const own = repository ?? workspace.root;
  if (isTrusted(own) || isTrusted(workspace.root)) {
    return () => undefined;
  }
  const parent = repository === undefined ? upFrom(own).find(isTrusted) : undefined;
  if (parent !== undefined) {
    const inherited = untrusted(
      `Claude Code trusts ${parent}, and loads plugins only where the folder itself is trusted.`,
      `Set hasTrustDialogAccepted to true for this folder, under projects in ${shown(file)}.`,
    );
    return ({ route }) => (route === "loose" ? undefined : inherited);
  }
  const waiting = untrusted(
    "Claude Code waits until you trust this folder.",
    "Start Claude Code here, and answer yes when it asks.",
  );
  return (part) =>
    part.route !== "loose" || part.kind === "hook" || isThroughConfig(part) ? waiting : undefined;
}
