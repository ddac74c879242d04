import type { Blocker } from "../../../shared/delivery.ts";
import type { Failure } from "../../../shared/failure.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Ledger } from "../state/ledger.ts";
import type { Slot } from "../state/workspace/slots.ts";
import { wasRevoked } from "../trust/blocker.ts";
import { selectionOf } from "../trust/requirements/selection.ts";

/** Tells apart the causes for which an enabled extension was refused. */
export function outOfService(
  workspace: Workspace,
  ledger: Ledger,
  slot: Slot,
  failure: Failure,
): Blocker {
  const { code, message: reason, hint } = failure;
  if (code !== "requirement-unmet") {
    // Its installed or its sealed bytes are not the approved ones.
    return { state: code === "approval-required" ? "drifted" : "blocked", reason, hint };
  }
  const { record } = slot;
  const selection = selectionOf(workspace, ledger, slot);
  const revoked = record?.approval?.bundle?.members.find(({ id }) => wasRevoked(record, id));
  if (selection?.state === "blocked" && revoked !== undefined) {
    const next = selection.reasons.find(({ code: why }) => why === "member-inactive")?.hint ?? hint;
    const because = `It requires ${revoked.id}, whose approval was revoked.`;
    return { state: "revoked", reason: because, hint: next };
  }
  return { state: selection?.state === "unselected" ? "disabled" : "blocked", reason, hint };
}
