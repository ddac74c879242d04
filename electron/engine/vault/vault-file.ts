import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { readState } from "../files/read-state.ts";
import { ifPresent } from "../files/system-error.ts";
import { writeState } from "../files/write-state.ts";
import type { Transaction } from "../trust/transaction.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { VaultEntry, VaultFile } from "./vault-schema.ts";
import validate from "./vault-schema.ts?guard";

const VERSION = 1;

/** Which field of a workspace a value belongs to. */
export type Address = Pick<VaultEntry, "extension" | "server" | "field">;

export function sameAddress(a: Address, b: Address): boolean {
  return a.extension === b.extension && a.server === b.server && a.field === b.field;
}

export function vaultFolder(home: string): string {
  return join(home, "vault");
}

export function vaultPath({ home, stateFolder }: Workspace): string {
  return join(vaultFolder(home), `${basename(stateFolder)}.json`);
}

function entriesIn(path: string): VaultEntry[] {
  return readState<VaultFile>(path, { version: VERSION, validate })?.entries ?? [];
}

export function readVault(workspace: Workspace): VaultEntry[] {
  return entriesIn(vaultPath(workspace));
}

/** The entries of every workspace, which share one key. */
export function readAllVaults(home: string): VaultEntry[] {
  const folder = vaultFolder(home);
  const names = ifPresent(() => readdirSync(folder)) ?? [];
  return names
    .filter((name) => /^[0-9a-f]+\.json$/.test(name))
    .flatMap((name) => entriesIn(join(folder, name)));
}

function writeVault(workspace: Workspace, entries: VaultEntry[]): Promise<void> {
  const file: VaultFile = { version: VERSION, workspace: workspace.root, entries };
  return writeState(vaultPath(workspace), file);
}

/** The old entries come back if the transaction does not commit. */
export async function replaceVault(transaction: Transaction, entries: VaultEntry[]): Promise<void> {
  const { workspace } = transaction;
  const before = readVault(workspace);
  await writeVault(workspace, entries);
  transaction.undo.push(() => writeVault(workspace, before));
}
