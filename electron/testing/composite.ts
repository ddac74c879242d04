import { join } from "node:path";
import { pendingQuestions } from "../../shared/requirements.ts";
import { importPackage } from "../engine/api/decisions/import.ts";
import { approveRequirements } from "../engine/api/decisions/requirements.ts";
import { reviewRequirements } from "../engine/api/requirements.ts";
import type { Workspace } from "../engine/base/workspace.ts";
import { type DaloPlugin, daloSource } from "./dalo.ts";
import type { Files } from "./scratch.ts";
import { open, scratchWorkspace } from "./workspace.ts";

/** A workspace that has imported the plugin `company:flow`, and approved nothing. */
export async function withFlow(plugin: DaloPlugin, files: Files = {}) {
  const workspace = scratchWorkspace();
  const source = daloSource({ flow: plugin }, files);
  await importPackage(workspace, await open(join(source, "plugins", "flow")));
  return workspace;
}

/** Says yes to every question of its review but those in `except`. */
export async function approveFlow(workspace: Workspace, except: string[] = []) {
  const questions = pendingQuestions(await reviewRequirements(workspace, "flow"));
  const answers = questions
    .filter(({ id }) => !except.includes(id))
    .map(({ extension, id, hash, boundary }) => {
      return { extension, id, hash, acceptRisk: boundary?.risks?.length ? "Read it." : undefined };
    });
  return approveRequirements(workspace, "flow", answers);
}
