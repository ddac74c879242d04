import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ExtensionRef } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { exists } from "../../base/files/exists.ts";
import { namesIn } from "../../base/files/names-in.ts";
import { replaceFile } from "../../base/files/replace-file.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import { stateText } from "../../base/files/write-state.ts";
import { sign, toBase64 } from "../../base/keys/ed25519.ts";
import type { SigningKey } from "../../base/keys/signing-key.ts";
import { canonicalHash, canonicalJson } from "../../base/snapshot/hash.ts";
import { MIB } from "../../base/snapshot/profile.ts";
import type { Workspace } from "../../base/workspace.ts";
import { parseJson } from "../../formats/json.ts";
import type { Transaction } from "../../state/change/transaction.ts";
import { ledgerKey } from "../../state/ledger.ts";
import { EXTENSIONS_FOLDER } from "../../state/workspace/layout.ts";
import { managedFolder } from "../policy/managed.ts";
import { hasRealFolder, readCommitted, writeCommitted } from "./committed-file.ts";
import { signerOf } from "./review-record.ts";
import type { Withdrawal } from "./withdrawal-schema.ts";
import isWithdrawal from "./withdrawal-schema.ts?guard";

/** No review can pass for a withdrawal, nor the other way round. */
const DOMAIN = "plugseal-withdrawal-v1\n";
const COMMITTED = `${EXTENSIONS_FOLDER}/reviews`;

type Statement = Omit<Withdrawal, "signature">;

function payloadOf(statement: Statement): Uint8Array {
  return Buffer.from(DOMAIN + canonicalJson(statement));
}

/** Apart from the reviews, so that putting an old one back does not overwrite its withdrawal. */
function folderFor({ kind, id }: ExtensionRef): string {
  return `withdrawn/${kind}s/${id}`;
}

function fileFor(withdrawal: Withdrawal): string {
  return `${folderFor(withdrawal)}/${canonicalHash(withdrawal).slice(0, 32)}.json`;
}

function unreadable(path: string): Refusal {
  const message = `${path} is not a withdrawal of this extension's reviews whose signature holds.`;
  return new Refusal("not-verified", message, "Restore it from git, or delete it.");
}

/** One that is spoilt refuses, since passing it over would bring its review back. */
function readIn(place: Workspace, folder: string, ref: ExtensionRef): Withdrawal[] {
  const names = hasRealFolder(place, folder) ? namesIn(join(place.root, folder)) : [];
  return names
    .filter((name) => name.endsWith(".json") && !name.startsWith("."))
    .map((name) => {
      const file = `${folder}/${name}`;
      const { value } = parseJson(file, readCommitted(place, file, MIB) ?? "");
      const withdrawal = isWithdrawal(value) ? (value as Withdrawal) : undefined;
      const holds = withdrawal && signerOf(withdrawal, payloadOf) !== undefined;
      if (!holds || ledgerKey(withdrawal) !== ledgerKey(ref)) {
        throw unreadable(join(place.root, file));
      }
      return withdrawal;
    });
}

/** A commit can delete a withdrawal, but not this copy. It only ever takes away, so it needs no yes. */
function remember(home: string, withdrawal: Withdrawal): void {
  const path = join(home, fileFor(withdrawal));
  if (exists(home) && !exists(path)) {
    ifReachable(() => {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      replaceFile(path, stateText(withdrawal), 0o600);
    });
  }
}

/** Those that the project holds, that this computer has ever seen, and that the managed policy has. */
export function readWithdrawals(workspace: Workspace, ref: ExtensionRef): Withdrawal[] {
  const committed = readIn(workspace, `${COMMITTED}/${folderFor(ref)}`, ref);
  for (const withdrawal of committed) {
    remember(workspace.home, withdrawal);
  }
  const elsewhere = [workspace.home, managedFolder()].flatMap((root) =>
    root === undefined ? [] : readIn({ ...workspace, root }, folderFor(ref), ref),
  );
  return [...committed, ...elsewhere];
}

/** Signs and writes one, and returns its file. */
export async function writeWithdrawal(
  transaction: Transaction,
  what: Pick<Withdrawal, "kind" | "id" | "digest" | "withdrawnAt">,
  { publicKey, seed }: SigningKey,
): Promise<string> {
  const { workspace } = transaction;
  const statement: Statement = { version: 2, ...what, publicKey };
  const withdrawal = { ...statement, signature: toBase64(sign(payloadOf(statement), seed)) };
  const file = `${COMMITTED}/${fileFor(withdrawal)}`;
  if (!hasRealFolder(workspace, dirname(file))) {
    mkdirSync(join(workspace.root, dirname(file)), { recursive: true });
  }
  await writeCommitted(transaction, file, withdrawal);
  return file;
}
