import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { rulesOf } from "../agents/events.ts";
import { replaceFile } from "../base/files/replace-file.ts";
import { retryWhileHeld } from "../base/files/retry.ts";
import { ifPresent } from "../base/files/system-error.ts";
import type { Workspace } from "../base/workspace.ts";
import { hookApprovals } from "../trust/hook-approvals.ts";
import { isGuard } from "../trust/hook-terms.ts";

/**
 * Tells the launcher which events to block when Plugseal itself cannot run. A shell script reads
 * it, so each line is `<event> <project>`, with `*` for Personal.
 */
export async function writeGuardList(workspace: Workspace): Promise<void> {
  const path = join(workspace.stateFolder, "guards-v1.txt");
  const scope = workspace.personal ? "*" : workspace.root;
  const lines = hookApprovals(workspace)
    .filter((hook) => isGuard(hook) && !hook.failOpen && rulesOf(hook.event).denial === "refuses")
    .map(({ event }) => `${event} ${scope}\n`);
  const text = [...new Set(lines)].join("");
  if (text === "") {
    rmSync(path, { force: true });
  } else if (text !== ifPresent(() => readFileSync(path, "utf8"))) {
    await retryWhileHeld(() => replaceFile(path, text, 0o600));
  }
}
