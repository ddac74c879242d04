import { basename } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import { type Identity, identityOf } from "../../base/files/identity.ts";
import { writeState } from "../../base/files/write-state.ts";
import {
  freeKey,
  PROJECTS_VERSION,
  projectAt,
  projectsPath,
  readProjects,
} from "../../base/projects.ts";
import type { Project, ProjectsFile } from "../../base/projects-schema.ts";
import type { Workspace } from "../../base/workspace.ts";

/** How a folder stands to the list of projects. */
export type Place =
  | { state: "settled" | "lost" }
  | { state: "unlisted"; identity: Identity }
  /** `renumbered` is at its path, but its device or birth time is not as recorded. */
  | { state: "moved" | "renumbered"; identity: Identity; project: Project };

export function keyOf({ stateFolder }: Workspace): string {
  return basename(stateFolder);
}

/** `lost`: since the workspace was opened, its folder has gone or another has taken its place. */
export function placeOf(workspace: Workspace): Place {
  const { home, root, personal } = workspace;
  if (personal) {
    return { state: "settled" };
  }
  const identity = identityOf(root);
  const projects = readProjects(home);
  const project = identity && projectAt(projects, root, identity);
  if (!identity || (project?.key ?? freeKey(projects, root, identity)) !== keyOf(workspace)) {
    return { state: "lost" };
  }
  if (project === undefined) {
    return { state: "unlisted", identity };
  }
  if (project.root !== root) {
    return { state: "moved", identity, project };
  }
  const { device, born } = project.identity;
  const isCurrent = device === identity.device && (born ?? identity.born) === born;
  return isCurrent ? { state: "settled" } : { state: "renumbered", identity, project };
}

export function lost({ root }: Workspace): Refusal {
  const message = `The project that was at ${root} has been moved or deleted.`;
  return new Refusal("not-found", message, "Open it where it is now.");
}

/** Only under the lock. The project comes last in the list, and `replaced` leaves it. */
export function listProject(home: string, project: Project, replaced?: string): Promise<void> {
  const others = readProjects(home).filter(({ key }) => key !== project.key && key !== replaced);
  const file: ProjectsFile = { version: PROJECTS_VERSION, projects: [...others, project] };
  return writeState(projectsPath(home), file);
}

/** Only under the lock. From now on the folder is a project of its own. */
export async function enrol(workspace: Workspace, identity: Identity): Promise<void> {
  const { home, root } = workspace;
  const [{ otherProjects }, { claimCopied, isCopyOf }] = await Promise.all([
    import("./others.ts"),
    import("./copied.ts"),
  ]);
  const original = otherProjects(workspace).find((other) => isCopyOf(root, other));
  if (original !== undefined) {
    await claimCopied(workspace, original);
  }
  const key = keyOf(workspace);
  await listProject(home, { key, root, formerRoots: [], identity, copiedFrom: original?.key });
}

/** Only under the lock, for state that is written outside a change. */
export async function enrolIfUnlisted(workspace: Workspace): Promise<void> {
  const place = placeOf(workspace);
  if (place.state === "unlisted") {
    await enrol(workspace, place.identity);
  }
}
