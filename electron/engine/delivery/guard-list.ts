import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "../base/files/replace-file.ts";
import { removeFile } from "../base/files/retry.ts";
import { removeTree } from "../base/files/staging.ts";
import { ifPresent } from "../base/files/system-error.ts";
import type { Workspace } from "../base/workspace.ts";
import { ledgerKey, readLedger } from "../state/ledger.ts";
import type { LedgerRecord } from "../state/ledger-schema.ts";
import { hookCopiesPath } from "../state/store.ts";
import { hookApprovals } from "../trust/hook-approvals.ts";
import { blocksUnstarted, isCommand } from "../trust/hook-terms.ts";
import { hookOwnerRef } from "./hook-owner.ts";
import {
  confinedHooksPath,
  hasWholePlugins,
  LINKED,
  liveHooksPath,
  readLiveHooks,
  ticketOf,
  ticketStem,
} from "./live-hooks.ts";

function writeLines(path: string, lines: string[]): void {
  const text = [...new Set(lines)].map((line) => `${line}\n`).join("");
  if (text !== ifPresent(() => readFileSync(path, "utf8"))) {
    replaceFile(path, text, 0o600);
  }
}

/** The versions that an update replaced stay, for the sessions that were started with them. */
function liveLines(record: LedgerRecord, before: string[]): string[] {
  const earlier = (right: string, id: string): string[] =>
    before.filter((line) => line.startsWith(`${right} ${ticketStem(record, id)}`));
  const approved = record.boundaries.flatMap(({ id, hash, hook, access }) => {
    // Active content covers the hooks in a skill's frontmatter.
    const runs = hook ? isCommand(hook) : id.startsWith("active-content");
    const rights = runs ? ["run", ...(hook?.mayGrant ? ["grant"] : [])] : [];
    const ticket = ticketOf(record, id, hash);
    return [
      ...rights.flatMap((right) => [...earlier(right, id), `${right} ${ticket}`]),
      ...earlier("confine", id).filter((line) => !line.startsWith(`confine ${ticket} `)),
      ...(runs && access?.confined ? [`confine ${ticket} ${JSON.stringify(access)}`] : []),
    ];
  });
  const replaced = (record.ended ?? []).filter(({ by }) => by === "change");
  return [
    ...approved,
    ...replaced.flatMap(({ id }) =>
      ["run", "grant", "confine"].flatMap((right) => earlier(right, id)),
    ),
  ];
}

/** Keeps the list of live hooks while an agent gets whole plugins, and empties it afterwards. */
export function writeLiveHooks(workspace: Workspace, isLinked: boolean): void {
  const before = readLiveHooks(workspace);
  if (before === undefined && !isLinked) {
    return;
  }
  const records = [...readLedger(workspace).records.values()].filter(({ enabled }) => enabled);
  const lines = records.flatMap((record) => liveLines(record, before ?? []));
  mkdirSync(workspace.stateFolder, { recursive: true, mode: 0o700 });
  writeLines(liveHooksPath(workspace), isLinked ? [LINKED, ...lines] : []);
}

export function guardListPath({ stateFolder }: Workspace): string {
  return join(stateFolder, "guards-v1.txt");
}

function removeSpent(workspace: Workspace, copies: string): void {
  for (const id of ifPresent(() => readdirSync(copies)) ?? []) {
    if (!readLedger(workspace).records.has(ledgerKey(hookOwnerRef(id)))) {
      removeTree(join(copies, id));
    }
  }
}

/**
 * Tells the launcher which events to block when Plugseal itself cannot run. A shell script reads
 * it, so each line is `<event> <project>`, with `*` for Personal.
 */
export function writeGuardList(workspace: Workspace): void {
  writeLiveHooks(workspace, hasWholePlugins(workspace));
  removeSpent(workspace, hookCopiesPath(workspace));
  removeSpent(workspace, confinedHooksPath(workspace));
  const path = guardListPath(workspace);
  const scope = workspace.personal ? "*" : workspace.root;
  const lines = hookApprovals(workspace)
    .filter(blocksUnstarted)
    .map(({ event }) => `${event} ${scope}`);
  if (lines.length === 0) {
    removeFile(path);
  } else {
    writeLines(path, lines);
  }
}
