import { createHash, type Hash } from "node:crypto";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join, sep } from "node:path";
import packageJson from "../../../../package.json" with { type: "json" };
import { ifReachable } from "../../base/files/system-error.ts";
import { isLitter } from "../../base/snapshot/litter.ts";
import type { Workspace } from "../../base/workspace.ts";
import { readDeliveries } from "../../state/deliveries.ts";
import type { OwnedCopy } from "../../state/deliveries-schema.ts";
import { type Ledger, ledgerPath, readLedger } from "../../state/ledger.ts";
import type { LedgerRecord } from "../../state/ledger-schema.ts";
import { sealedPath } from "../../state/store.ts";
import { deleteBytecode } from "../added/inspect.ts";
import { findAt } from "../found.ts";

export interface Observation {
  /** Of all that decides what a sync would do to the text that agents read. */
  fingerprint: string;
  /** Whether the delivered text is known to be what Plugseal wrote, even without a sync. */
  isIntact: boolean;
}

const NEVER_HASHED = [".git", "node_modules"];

function addFile(hash: Hash, path: string): void {
  const bytes = ifReachable(() => readFileSync(path));
  hash.update(`${path}\0${bytes?.length}\0`).update(bytes ?? "");
}

/** The result is only ever compared with itself, so this needs none of a snapshot's rules. */
function addFolder(hash: Hash, folder: string): void {
  const entries = ifReachable(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  for (const entry of entries) {
    const path = `${folder}${sep}${entry.name}`;
    if (isLitter(entry.name) || NEVER_HASHED.includes(entry.name)) {
      continue;
    }
    if (entry.isDirectory()) {
      addFolder(hash, path);
    } else if (entry.isFile()) {
      addFile(hash, path);
    } else {
      hash.update(`${path}\0${ifReachable(() => readlinkSync(path))}\0`);
    }
  }
}

/** Any other may be one file, or have parts outside its folder, and only its format can tell. */
function isOneFolder({ location }: LedgerRecord): boolean {
  return location.startsWith(".codeagent/");
}

async function addExtensions(hash: Hash, workspace: Workspace, ledger: Ledger): Promise<void> {
  const enabled = [...ledger.records.values()].filter((record) => record.enabled);
  for (const { kind, location, approval } of enabled.filter(isOneFolder)) {
    addFolder(hash, join(workspace.root, location));
    // A plugin's delivered text may point into its sealed copy.
    if (kind === "plugin" && approval !== undefined) {
      addFolder(hash, sealedPath(workspace.home, approval));
    }
  }
  if (!enabled.every(isOneFolder)) {
    const rows = await (await import("../../trust/list.ts")).listExtensions(workspace, ledger);
    hash.update(JSON.stringify(rows.map(({ id, status }) => [id, status])));
  }
}

/** Returns whether it is free of edits. One that is gone says nothing to a model. */
function addCopy(hash: Hash, copy: OwnedCopy): boolean {
  const found = findAt(copy.path, copy);
  const { bytecode = [], loaded = [], data, searched } = found?.added ?? {};
  deleteBytecode(bytecode.map((path) => join(copy.path, path)));
  const executables = found && "executables" in found ? found.executables : [];
  hash.update(
    `${executables}\0${copy.path}\0${copy.digest}\0${found?.digest}\0${loaded.join("\0")}\0`,
  );
  // Only a sync asks git whether new data is tracked, and notes that a large folder was searched.
  hash.update(JSON.stringify([data, searched]));
  return found === undefined || (found.digest === copy.digest && loaded.length === 0);
}

/** Hashes every installed and delivered byte, with no lock, no git and no parsing of a package. */
export async function observe(workspace: Workspace): Promise<Observation> {
  const hash = createHash("sha256").update(packageJson.version);
  addFile(hash, ledgerPath(workspace));
  const { links, copies, entries } = readDeliveries(workspace);
  hash.update(
    JSON.stringify([workspace.root, links, entries.map(({ file, name }) => file + name)]),
  );
  const edited = copies.filter((copy) => !addCopy(hash, copy));
  const instructions = entries.filter(({ kind }) => kind === "instructions");
  for (const { file } of instructions) {
    addFile(hash, file);
  }
  await addExtensions(hash, workspace, readLedger(workspace));
  return { fingerprint: hash.digest("hex"), isIntact: edited.length + instructions.length === 0 };
}
