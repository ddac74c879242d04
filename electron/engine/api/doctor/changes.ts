import { existsSync } from "node:fs";
import type { Workspace } from "../../base/workspace.ts";
import { readLogLines } from "../../state/change/log.ts";
import { allLogPaths } from "../../state/change/log-path.ts";
import type { Check } from "./check.ts";

/** The logs that recovery has had to leave, in any workspace. A damaged one fails as it is read. */
export function checkUnfinished({ home }: Workspace): Check[] {
  return allLogPaths(home).flatMap((path): Check[] => {
    const [first] = readLogLines(path);
    if (first?.kind !== "begin" || existsSync(first.workspace)) {
      return [];
    }
    const message = `A change in ${first.workspace} was cut off, and that folder is gone.`;
    const hint = `Put the folder back, and the next command settles it. Otherwise delete ${path}.`;
    return [{ id: `unfinished/${first.workspace}`, status: "warning", message, hint }];
  });
}
