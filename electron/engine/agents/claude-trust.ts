import { join } from "node:path";
import { valueAt } from "../base/config/values.ts";
import { projectKey, stateFile } from "./claude-files.ts";
import {
  type Handed,
  isThroughConfig,
  type Rule,
  type Scene,
  untrusted,
  upFrom,
} from "./restriction.ts";
import { readSettings } from "./settings.ts";

/** Once it has taken a marketplace in, Claude Code loads its plugins in any folder that asks. */
function knowsMarketplace({ user, marketplace: { name } }: Scene): boolean {
  const known = readSettings(join(user, "plugins", "known_marketplaces.json")).value;
  const settings = readSettings(join(user, "settings.json")).value;
  return Boolean(valueAt(known, [name]) ?? valueAt(settings, ["extraKnownMarketplaces", name]));
}

/**
 * Trust is kept for the repository's root, or else for the folder. Outside a repository, that of
 * a folder above spares the question, and lets hooks and servers run. It adds no plugin.
 */
export function claudeTrust(scene: Scene): Rule {
  const { workspace, user, repository, shown } = scene;
  const { file, value } = readSettings(stateFile(user));
  const isTrusted = (folder: string): boolean =>
    valueAt(value, ["projects", projectKey(folder), "hasTrustDialogAccepted"]) === true;
  const own = repository ?? workspace.root;
  if (isTrusted(own) || isTrusted(workspace.root)) {
    return () => undefined;
  }
  const isKnown = knowsMarketplace(scene);
  const isNew = ({ route }: Handed): boolean =>
    route === "package" || (route === "plugin" && !isKnown);
  const parent = repository === undefined ? upFrom(own).find(isTrusted) : undefined;
  if (parent !== undefined) {
    const inherited = untrusted(
      `Claude Code trusts ${parent}, and adds plugins only where the folder itself is trusted.`,
      `Set hasTrustDialogAccepted to true for this folder, under projects in ${shown(file)}.`,
    );
    return (part) => (isNew(part) ? inherited : undefined);
  }
  const waiting = untrusted(
    "Claude Code waits until you trust this folder.",
    "Start Claude Code here, and answer yes when it asks.",
  );
  const runs = (part: Handed): boolean =>
    isThroughConfig(part) || (part.route === "loose" && part.kind === "hook");
  return (part) => (isNew(part) || runs(part) ? waiting : undefined);
}
