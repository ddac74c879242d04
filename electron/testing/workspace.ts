import { Refusal } from "../../shared/failure.ts";
import { newAccess } from "../engine/api/access.ts";
import { takeIn } from "../engine/api/take-in.ts";
import { transact } from "../engine/api/transact.ts";
import { openWorkspace, type Workspace } from "../engine/base/workspace.ts";
import { openFromSource } from "../engine/formats/package.ts";
import { openPath } from "../engine/sources/open.ts";
import { listExtensions } from "../engine/trust/list.ts";
import { type Files, packageFolder, scratchFolder } from "./scratch.ts";

export function scratchWorkspace(): Workspace {
  return openWorkspace(scratchFolder());
}

export function skillText(name: string, body = "Do the work.") {
  return `---\nname: ${name}\ndescription: About ${name}.\n---\n${body}\n`;
}

export function skillFolder(name: string, files: Files = {}) {
  return packageFolder(name, { "SKILL.md": skillText(name), ...files });
}

export async function open(path: string, options = {}) {
  return openFromSource(await openPath(path), "", options);
}

/** Imports and enables a folder, trusting its key if it is signed. */
export async function install(workspace: Workspace, folder: string) {
  const opened = await open(folder);
  const { signature } = opened.extension;
  const publishers = signature.status === "valid" ? [signature.fingerprint] : [];
  const consent = { digest: opened.snapshot.digest, boundaries: [], publishers };
  return installPackage(workspace, opened, consent);
}

export async function statuses(workspace: Workspace) {
  const rows = await listExtensions(workspace);
  return Object.fromEntries(rows.map((row) => [row.id, row.status]));
}

export async function refusal(attempt: Promise<unknown>): Promise<Refusal> {
  const error = await attempt.then(
    () => new Error("Nothing was refused."),
    (thrown) => thrown,
  );
  if (error instanceof Refusal) {
    return error;
  }
  throw error;
}

/** Imports and enables a package that is already open, in one commit. */
export async function installPackage(workspace: Workspace, opened, consent) {
  return (await transact(workspace, (transaction) => takeIn(transaction, { opened, consent })))
    .extension;
}

export function contextIn(workspace: Workspace) {
  return { workspace, access: newAccess() };
}
