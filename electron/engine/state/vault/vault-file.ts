import { basename, join } from "node:path";
import { namesIn } from "../../base/files/names-in.ts";
import { readState } from "../../base/files/read-state.ts";
import { stateText, writeStateText } from "../../base/files/write-state.ts";
import { holderOf } from "../../base/kin.ts";
import type { Workspace } from "../../base/workspace.ts";
import { rewriteFile } from "../change/rewrite-file.ts";
import type { Transaction } from "../change/transaction.ts";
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

export function vaultPath(workspace: Workspace): string {
  const { home, stateFolder } = holderOf(workspace);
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
  const names = namesIn(folder);
  return names
    .filter((name) => /^[0-9a-f]+\.json$/.test(name))
    .flatMap((name) => entriesIn(join(folder, name)));
}

function vaultText(workspace: Workspace, entries: VaultEntry[]): string {
  const file: VaultFile = { version: VERSION, workspace: holderOf(workspace).root, entries };
  return stateText(file);
}

/** The old entries come back if the transaction does not commit. */
export function replaceVault(
  { workspace, log }: Transaction,
  entries: VaultEntry[],
): Promise<void> {
  return rewriteFile(log, vaultPath(workspace), vaultText(workspace, entries), 0o600);
}

/** For values whose old ones no longer work, so that no recovery may bring those back. */
export function replaceVaultForGood(
  { workspace }: Transaction,
  entries: VaultEntry[],
): Promise<void> {
  return writeStateText(vaultPath(workspace), vaultText(workspace, entries));
}
