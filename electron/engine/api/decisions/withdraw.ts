import type { ExtensionRef } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { defaultKeyPath, loadKey, type SigningKey } from "../../base/keys/signing-key.ts";
import type { Workspace } from "../../base/workspace.ts";
import { isSafeId } from "../../formats/id.ts";
import { readLedger } from "../../state/ledger.ts";
import { SlotIndex } from "../../trust/find.ts";
import { nextMoment } from "../../trust/team/lapse.ts";
import { recordBy } from "../../trust/team/review-record.ts";
import { readWithdrawals, writeWithdrawal } from "../../trust/team/withdrawals.ts";
import type { Context, Plan } from "../decide.ts";
import { transact } from "../transact.ts";

export interface Withdrawn extends ExtensionRef {
  fingerprint: string;
  file: string;
}

/** Whoever finds an extension harmful may well remove it first, and its reviews stay. */
function subjectOf(workspace: Workspace, name: string, fingerprint: string): ExtensionRef {
  const index = new SlotIndex(workspace, readLedger(workspace));
  const id = name.replace(/^(skill|plugin):/, "");
  const removed = (["skill", "plugin"] as const)
    .map((kind) => ({ kind, id }))
    .filter((ref) => isSafeId(id) && [id, refKey(ref)].includes(name));
  const candidates = index.matches(name).length > 0 ? [index.require(name)] : removed;
  const signed = candidates.find((ref) => recordBy(workspace, ref, fingerprint) !== undefined);
  if (signed === undefined) {
    throw new Refusal(
      "not-found",
      `This workspace holds no review of ${name} by the key ${fingerprint}.`,
      "Use the key that signed it. If the review was deleted, restore it from git first.",
    );
  }
  return { kind: signed.kind, id: signed.id };
}

/** Ends every review of an extension that this key has signed, of whatever version. */
export async function withdrawReview(
  workspace: Workspace,
  name: string,
  key: SigningKey,
): Promise<Withdrawn> {
  const { fingerprint } = key;
  const withdrawn = await transact(workspace, async (transaction) => {
    const ref = subjectOf(workspace, name, fingerprint);
    const withdrawnAt = new Date(nextMoment(workspace, ref, fingerprint)).toISOString();
    const file = await writeWithdrawal(transaction, { ...ref, withdrawnAt }, key);
    const detail = { extension: refKey(ref), fingerprint };
    transaction.journal.push({ kind: "review-withdrawn", detail });
    return { ...ref, fingerprint, file };
  });
  // Reading it is what makes this computer remember it.
  readWithdrawals(workspace, withdrawn);
  return withdrawn;
}

export function planWithdrawal(
  { workspace }: Context,
  { name, keyFile = defaultKeyPath() }: { name: string; keyFile?: string },
): Plan<true, Withdrawn> & { id: string; fingerprint: string } {
  const key = loadKey(keyFile);
  const { id } = subjectOf(workspace, name, key.fingerprint);
  return { id, fingerprint: key.fingerprint, carryOut: () => withdrawReview(workspace, name, key) };
}
