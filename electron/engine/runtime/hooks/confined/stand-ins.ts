import { lstatSync, mkdirSync, renameSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative, sep } from "node:path";
import { WHOLE_AGENT } from "../../../agents/hooking.ts";
import { ADAPTERS } from "../../../agents/table.ts";
import type { View } from "../../../base/confine/view.ts";
import { isInside } from "../../../base/files/inside.ts";
import { stagingPath } from "../../../base/files/staging.ts";
import { ifReachable } from "../../../base/files/system-error.ts";
import { namesIn } from "../../confinement/programs.ts";
import { type Owner, ownHomeOf, real } from "./owner.ts";

function agentFolder(): string {
  return real(ADAPTERS[WHOLE_AGENT].userFolder());
}

export function transcriptsFolder(): string {
  return join(agentFolder(), "projects");
}

function made(folder: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return real(folder);
}

function isFolder(path: string): boolean | undefined {
  return ifReachable(() => lstatSync(path))?.isDirectory();
}

/** The hook can add to the folder, in a stand-in, and change none of the entries that are named. */
function layOver(view: View, folder: string, standIn: string, names: string[]): void {
  for (const name of names) {
    const [path, point] = [join(folder, name), join(standIn, name)];
    if (real(path) !== path) {
      view.keepLinksTo(path);
    } else if (view.ruleAt(path).path !== path) {
      view.set(path, "read");
    }
    // A file cannot be mounted on a folder, nor a folder on a file.
    if (isFolder(point) === !isFolder(path)) {
      renameSync(point, stagingPath(standIn));
    }
  }
  view.substitute(folder, standIn);
}

/** The way to a mount goes through a folder that the hook cannot swap for a link. */
function keepFrom(view: View, folder: string, standIn: string): void {
  const inner = view.rules().filter(({ path }) => path !== folder && isInside(folder, path));
  for (const { path } of inner) {
    const top = join(folder, relative(folder, path).split(sep)[0] ?? "");
    if (view.ruleAt(top).path !== top) {
      view.set(top, "scratch");
    }
  }
  view.substitute(folder, made(standIn));
}

/**
 * A hook ends after each event, so it keeps what a server would hold in memory: in `/tmp`, in the
 * agent's folder and beside its own files. It gets its own of each.
 */
export function giveStandIns(view: View, owner: Owner): void {
  const home = ownHomeOf(owner);
  const agent = agentFolder();
  if (!view.shows(agent) && agent !== real(homedir())) {
    // A transcript is mounted in here.
    const transcripts = real(transcriptsFolder());
    if (!view.shows(transcripts) && view.ruleAt(transcripts).standIn === undefined) {
      view.set(transcriptsFolder(), "scratch");
    }
    keepFrom(view, agent, join(home, "agent"));
  }
  if (view.ruleAt("/tmp").mode === "scratch") {
    keepFrom(view, "/tmp", join(home, "tmp"));
  }
  layOver(view, owner.root, made(join(home, "beside")), namesIn(owner.root));
}
