import { resolve } from "node:path";
import { isInside } from "../../base/files/inside.ts";
import { realTarget } from "../../base/files/real-target.ts";
import type { Workspace } from "../../base/workspace.ts";
import { type HookEvent, textIn } from "./event.ts";

/** A session stays its project's when the agent's shell leaves the folder. */
export function sessionFolders(event: HookEvent): string[] {
  return [textIn(event, "cwd"), process.env.CLAUDE_PROJECT_DIR, "."]
    .filter((folder) => folder !== undefined)
    .map((folder) => realTarget(resolve(folder)) ?? folder);
}

/** Whether an event is from a session outside this project. One that is gone has no sessions. */
export function isElsewhere(event: HookEvent, project: Workspace | undefined): boolean {
  const folders = sessionFolders(event);
  return project === undefined || !folders.some((folder) => isInside(project.root, folder));
}
