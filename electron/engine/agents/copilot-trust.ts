import { join } from "node:path";
import { valueAt } from "../base/config/values.ts";
import { isInside } from "../base/files/inside.ts";
import { isThroughConfig, type Rule, type Scene, untrusted } from "./restriction.ts";
import { listIn, readSettings } from "./settings.ts";

/** A trusted folder covers all below it. Skills load without trust. */
export function copilotTrust({ workspace, user }: Scene): Rule {
  const config = readSettings(join(user, "config.json")).value;
  const isTrusted = listIn(valueAt(config, ["trustedFolders"])).some(
    (folder) => typeof folder === "string" && isInside(folder, workspace.root),
  );
  const waiting = untrusted(
    "Copilot waits until you trust this folder.",
    "Start Copilot here, and let it remember the folder when it asks.",
  );
  return (part) => (!isTrusted && isThroughConfig(part) ? waiting : undefined);
}
