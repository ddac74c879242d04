import { refKey } from "../../../shared/workspace.ts";
import { reviewInstalled } from "../../engine/review/review.ts";
import { requireBoundary } from "../../engine/trust/boundaries.ts";
import { journalRefusals } from "../../engine/trust/journal.ts";
import { readLedger } from "../../engine/trust/ledger.ts";
import { approveBoundary, revokeBoundary } from "../../engine/workspace/activation.ts";
import { SlotIndex } from "../../engine/workspace/find.ts";
import type { Workspace } from "../../engine/workspace/workspace.ts";
import { canAsk, requireYes } from "../ask.ts";
import { pinRequired } from "../consent.ts";
import { type GlobalOptions, suggestion, workspaceOf } from "../invocation.ts";
import { boundaryLines } from "../output/review-text.ts";
import { print, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";

interface ApproveOptions extends GlobalOptions {
  accept?: string;
  failOpen?: boolean;
}

async function askForHash(
  workspace: Workspace,
  name: string,
  id: string,
  manner: string,
): Promise<string> {
  const ledger = readLedger(workspace);
  const slot = new SlotIndex(workspace, ledger).require(name);
  const { review } = await reviewInstalled(workspace, ledger, slot);
  const boundary = requireBoundary(review.boundaries, refKey(slot), id);
  print(boundaryLines([boundary]));
  await requireYes(`Approve ${id} of ${slot.id}${manner}?`, {
    extension: refKey(slot),
    boundary: id,
  });
  return boundary.hash;
}

export function approve(name: string, id: string, options: ApproveOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  return journalRefusals(workspace, "approve", async () => {
    if (options.accept === undefined && !canAsk(options)) {
      throw pinRequired(`\`${suggestion(options, "review", name)}\``, "hash");
    }
    const { failOpen } = options;
    const manner = failOpen ? " as fail-open" : "";
    const hash = options.accept ?? (await askForHash(workspace, name, id, manner));
    await approveBoundary(workspace, name, { id, hash, failOpen });
    return {
      json: { boundary: id, approved: true, failOpen },
      lines: () => [[styled("green", "Approved"), ` ${id} of ${name}${manner}.`]],
    };
  });
}

export async function revoke(name: string, id: string, options: GlobalOptions): Promise<Report> {
  await revokeBoundary(workspaceOf(options), name, id);
  return {
    json: { boundary: id, approved: false },
    lines: () => [[styled("green", "Revoked"), ` ${id} of ${name}.`]],
  };
}
