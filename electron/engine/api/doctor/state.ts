import { accessSync, constants, statSync } from "node:fs";
import { count } from "../../../../shared/wording.ts";
import type { Workspace } from "../../base/workspace.ts";
import { readJournal } from "../../state/journal/journal.ts";
import { readPreferences } from "../preferences.ts";
import { type Check, FIX } from "./check.ts";

const WRITABLE_BY_OTHERS = constants.S_IWGRP | constants.S_IWOTH;

export function isOpenToOthers(home: string): boolean {
  const stats = statSync(home, { throwIfNoEntry: false });
  const isShared = stats?.isDirectory() === true && (stats.mode & WRITABLE_BY_OTHERS) !== 0;
  return isShared && process.platform !== "win32";
}

export function checkHome({ home }: Workspace): Check[] {
  const id = "home";
  const stats = statSync(home, { throwIfNoEntry: false });
  if (stats === undefined) {
    return [{ id, status: "ok", message: `Plugseal's home, ${home}, is made on first use.` }];
  }
  if (!stats.isDirectory()) {
    const hint = "Move the file away, or set PLUGSEAL_HOME to a folder.";
    return [{ id, status: "failed", message: `Plugseal's home, ${home}, is not a folder.`, hint }];
  }
  accessSync(home, constants.R_OK | constants.W_OK);
  if (isOpenToOthers(home)) {
    const message = `Other users can write to ${home}, and so could forge approvals.`;
    return [{ id, status: "warning", message, hint: FIX }];
  }
  return [{ id, status: "ok", message: `Plugseal's home is ${home}.` }];
}

export function checkPreferences(): Check[] {
  readPreferences();
  return [{ id: "preferences", status: "ok", message: "The app's preferences can be read." }];
}

export async function checkJournal({ home }: Workspace): Promise<Check[]> {
  const id = "journal";
  const { unreadable } = await readJournal(home, () => false, 1);
  if (unreadable === 0) {
    return [{ id, status: "ok", message: "The journal can be read." }];
  }
  const message = `${count(unreadable, "line")} of the journal could not be read.`;
  const hint = "A crash or a newer Plugseal leaves such lines. The other events are unaffected.";
  return [{ id, status: "warning", message, hint }];
}
