import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { runsPlugins } from "../agents/hooking.ts";
import { dropEntry } from "../base/config/entry.ts";
import { readConfig, swapConfig } from "../base/config/file.ts";
import { isInside } from "../base/files/inside.ts";
import { removeTree } from "../base/files/staging.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import { listWorktrees } from "../base/git-worktree.ts";
import { announce } from "../base/notices.ts";
import type { Workspace } from "../base/workspace.ts";
import { readDeliveriesAt } from "../state/deliveries.ts";
import { allDeliveriesPaths } from "../state/deliveries-path.ts";
import type { Deliveries } from "../state/deliveries-schema.ts";
import { forgetPlugins } from "./whole/agent-records.ts";

function stateAt(path: string): Deliveries | undefined {
  try {
    return readDeliveriesAt(path);
  } catch (error) {
    // Another project's damaged file is reported there.
    expectedFailure(error);
    return undefined;
  }
}

async function clear(gone: Workspace, { entries, links }: Deliveries): Promise<void> {
  // Other workspaces may share a server's entry in the user's config, and it names no folder.
  const own = entries.filter(({ kind }) => kind !== "gateway" && kind !== "server");
  for (const { file, receipt } of own.filter((entry) => !isInside(gone.root, entry.file))) {
    const text = readConfig(file);
    await swapConfig(file, text, dropEntry(text, receipt));
  }
  for (const { userFolder } of links.filter(({ agent }) => runsPlugins(agent))) {
    await forgetPlugins(gone, userFolder, []);
  }
  removeTree(gone.stateFolder);
}

/** Takes back what was written outside the worktrees that git has removed. Call it under the lock. */
export async function clearRemovedWorktrees(project: Workspace): Promise<void> {
  const known = new Set(listWorktrees(project.root).map(({ id }) => id));
  for (const path of allDeliveriesPaths(project.home)) {
    const state = stateAt(path);
    const isOurs = state?.worktree?.project === basename(project.stateFolder);
    if (isOurs && !known.has(state.worktree?.id ?? "") && !existsSync(state.workspace)) {
      const gone = { ...project, root: state.workspace, stateFolder: dirname(path) };
      await clear(gone, state).catch((error: unknown) => announce(expectedFailure(error)));
    }
  }
}
