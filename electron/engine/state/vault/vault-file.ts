import { basename, join } from "node:path";
import { namesIn } from "../../base/files/names-in.ts";
import { readState } from "../../base/files/read-state.ts";
import { stateText } from "../../base/files/write-state.ts";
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

/** The old entries come back if the transaction does not commit. */
export function replaceVault(
  { workspace, log }: Transaction,
  entries: VaultEntry[],
): Promise<void> {
  const file: VaultFile = { version: VERSION, workspace: holderOf(workspace).root, entries };
  return rewriteFile(log, vaultPath(workspace), stateText(file), 0o600);
}
