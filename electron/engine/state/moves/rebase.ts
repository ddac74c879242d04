import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "../../base/files/system-error.ts";
import { writeState, writeStateText } from "../../base/files/write-state.ts";
import type { Workspace } from "../../base/workspace.ts";
import { readLogLines } from "../change/log.ts";
import { logPath } from "../change/log-path.ts";
import type { LogLine } from "../change/log-schema.ts";
import { readDeliveriesAt } from "../deliveries.ts";
import { deliveriesPath } from "../deliveries-path.ts";
import type { Deliveries } from "../deliveries-schema.ts";
import { readLedgerAt } from "../ledger.ts";
import type { LedgerFile, LedgerRecord } from "../ledger-schema.ts";
import { type Rebase, rebaseOrigin, rebasing } from "./paths.ts";

// Each file names the root that its paths were written for, and is replaced whole. So a move that
// is cut off between two files is finished by doing all of them again.

/** An entry keeps the value that was written, by which a sync knows it and brings it up to date. */
export function rebaseDeliveries(state: Deliveries, root: string): Deliveries {
  const rebase = rebasing(state.workspace, root);
  return {
    ...state,
    workspace: root,
    copies: state.copies.map((copy) => ({ ...copy, path: rebase(copy.path) })),
    entries: state.entries.map(({ receipt, ...owned }) => ({
      ...owned,
      file: rebase(owned.file),
      receipt: { ...receipt, entry: { ...receipt.entry, file: rebase(receipt.entry.file) } },
    })),
    folders: state.folders.map(rebase),
    // A plugin's wrappers name the project, so what each extension becomes is worked out again.
    offers: state.offers.map((offer) => ({ ...offer, stamp: "" })),
  };
}

export async function moveDeliveries(workspace: Workspace): Promise<void> {
  const path = deliveriesPath(workspace);
  const state = readDeliveriesAt(path);
  if (state !== undefined && state.workspace !== workspace.root) {
    await writeState(path, rebaseDeliveries(state, workspace.root));
  }
}

const LOGGED_PATHS = new Set(["workspace", "staged", "path", "from", "to", "file"]);

export async function moveLog(workspace: Workspace): Promise<void> {
  const lines = readLogLines(logPath(workspace));
  const [first] = lines;
  if (first?.kind === "begin" && first.workspace !== workspace.root) {
    const rebase = rebasing(first.workspace, workspace.root);
    const field = (name: string, value: unknown): unknown =>
      LOGGED_PATHS.has(name) && typeof value === "string" ? rebase(value) : value;
    const textOf = (line: LogLine): string => `${JSON.stringify(line, field)}\n`;
    await writeStateText(logPath(workspace), lines.map(textOf).join(""));
  }
}

export function rebaseRecord(record: LedgerRecord, rebase: Rebase): LedgerRecord {
  const { location, origin, previous } = record;
  return {
    ...record,
    location: rebase(location),
    origin: rebaseOrigin(origin, rebase),
    previous: previous && { ...previous, origin: rebaseOrigin(previous.origin, rebase) },
  };
}

/** The ledger in a state folder, as it is stored. One that is damaged refuses. */
export function storedLedger(stateFolder: string): LedgerFile | undefined {
  const path = join(stateFolder, "ledger.json");
  readLedgerAt(path);
  return ifPresent(() => JSON.parse(readFileSync(path, "utf8").trimStart()));
}

export async function moveLedger({ root, stateFolder }: Workspace): Promise<void> {
  const file = storedLedger(stateFolder);
  if (file !== undefined && file.workspace !== root) {
    const rebase = rebasing(file.workspace, root);
    const extensions = file.extensions.map((record) => rebaseRecord(record, rebase));
    const moved: LedgerFile = { ...file, workspace: root, extensions };
    await writeState(join(stateFolder, "ledger.json"), moved);
  }
}
