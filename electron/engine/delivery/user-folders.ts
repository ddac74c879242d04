// An agent's variable, such as CLAUDE_CONFIG_DIR, moves its user folder. The app does not see one
// that was set in a shell, so a link remembers the folder.
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { agentName } from "../../../shared/agent-names.ts";
import { hintText, suggestIn } from "../../../shared/hint.ts";
import { ADAPTERS } from "../agents/table.ts";
import { isInside } from "../base/files/inside.ts";
import { realTarget } from "../base/files/real-target.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Deliveries, Link, OwnedCopy, OwnedEntry } from "../state/deliveries-schema.ts";
import { findAt } from "./found.ts";
import { usersPlaces } from "./tracked-configs.ts";

function real(path: string): string {
  return realTarget(path) ?? path;
}

/** The folder that the agent's variable names now, if that is another than the link's. */
function namedFolder({ agent, userFolder }: Link): string | undefined {
  const { folderVariable, userFolder: folderNow } = ADAPTERS[agent];
  const isSet = folderVariable !== undefined && Boolean(process.env[folderVariable]);
  return isSet && real(folderNow()) !== real(userFolder) ? folderNow() : undefined;
}

/** Unasked, it leaves only a folder that is gone: with two profiles, it would go back and forth. */
export function followFolder(link: Link, isAsked: boolean): Link {
  const named = namedFolder(link);
  const isGone = !existsSync(link.userFolder);
  if (named !== undefined && (isAsked || (isGone && existsSync(named)))) {
    return { ...link, userFolder: named };
  }
  return isAsked && isGone ? { ...link, userFolder: ADAPTERS[link.agent].userFolder() } : link;
}

export function otherFolderNote(workspace: Workspace, link: Link): string | undefined {
  const { agent, userFolder } = link;
  const named = namedFolder(link);
  const text = `${ADAPTERS[agent].folderVariable} leads to ${named}, but ${agentName(agent)} is linked in ${userFolder}. Link it again to follow.`;
  return named && hintText(suggestIn(workspace, text, "link", agent));
}

/** Where a path would be, had it gone along with the folder. */
function twinOf(path: string, from: Link, to: Link): string | undefined {
  if (path === real(usersPlaces(from).gateway.file)) {
    return real(usersPlaces(to).gateway.file);
  }
  const folder = real(from.userFolder);
  return isInside(folder, path) ? real(join(to.userFolder, relative(folder, path))) : undefined;
}

function twinCopies(copies: OwnedCopy[], from: Link, to: Link): OwnedCopy[] {
  const owned = new Set(copies.map(({ path }) => path));
  return copies.flatMap((copy) => {
    const path = twinOf(copy.path, from, to);
    const isThere = path && !owned.has(path) && findAt(path, copy)?.digest === (copy.digest ?? "");
    return isThere ? { ...copy, path } : [];
  });
}

function twinEntries(entries: OwnedEntry[], from: Link, to: Link): OwnedEntry[] {
  return entries.flatMap(({ receipt, ...owned }) => {
    const file = twinOf(owned.file, from, to);
    if (file === undefined) {
      return [];
    }
    const entry = { ...receipt.entry, file };
    return { ...owned, file, receipt: { ...receipt, entry }, pending: true };
  });
}

/** A folder that was moved or copied brings deliveries along. The unchanged ones are still ours. */
export function withBroughtAlong(state: Deliveries, links: Link[]): Deliveries {
  let { copies, entries, offers } = state;
  for (const from of state.links) {
    const to = links.find(({ agent }) => agent === from.agent);
    if (to !== undefined && to.userFolder !== from.userFolder) {
      copies = [...copies, ...twinCopies(copies, from, to)];
      entries = [...entries, ...twinEntries(entries, from, to)];
      // A plugin's copy may name its data folder, which is in the user folder.
      offers = offers.map((offer) => ({ ...offer, stamp: "" }));
    }
  }
  return { ...state, copies, entries, offers };
}
