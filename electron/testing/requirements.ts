import { join } from "node:path";
import { pendingQuestions } from "../../shared/requirements.ts";
import { importPackage } from "../engine/api/decisions/import.ts";
import { approveRequirements } from "../engine/api/decisions/requirements.ts";
import { reviewRequirements } from "../engine/api/requirements.ts";
import type { Workspace } from "../engine/base/workspace.ts";
import { Served } from "../engine/runtime/served.ts";
import { readJournal } from "../engine/state/journal/journal.ts";
import { type DaloPlugin, daloSource } from "./dalo.ts";
import type { Files } from "./scratch.ts";
import { open, scratchWorkspace } from "./workspace.ts";

/** A workspace into which each plugin of the source `company` has been imported. */
export async function importedSource(plugins: Record<string, DaloPlugin>, files: Files = {}) {
  const source = daloSource(plugins, files);
  const workspace = scratchWorkspace();
  for (const name of Object.keys(plugins)) {
    await importPackage(workspace, await open(join(source, "plugins", name)));
  }
  return workspace;
}

export async function pending(workspace: Workspace, name: string) {
  return pendingQuestions(await reviewRequirements(workspace, name));
}

/** Says yes to every question about a plugin and its requirements. */
export async function approveAll(workspace: Workspace, name: string) {
  return approveRequirements(workspace, name, await pending(workspace, name));
}

export async function journalled(workspace: Workspace, kind: string) {
  const { events } = await readJournal(workspace.home, (event) => event.kind === kind, 100);
  return events.filter((event) => event.workspace === workspace.root).map(({ detail }) => detail);
}

export async function servedIds(workspace: Workspace) {
  return (await new Served(workspace).all()).map(({ id }) => id);
}
