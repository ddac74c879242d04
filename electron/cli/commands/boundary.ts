import { isInstructionPack } from "../../../shared/requirements.ts";
import { refKey } from "../../../shared/workspace.ts";
import { approveBoundary, revokeBoundary } from "../../engine/api/activation.ts";
import type { Workspace } from "../../engine/base/workspace.ts";
import { acceptedRisk } from "../../engine/review/risk.ts";
import { journalRefusals } from "../../engine/state/journal/journal.ts";
import { readLedger } from "../../engine/state/ledger.ts";
import { requireBoundary } from "../../engine/trust/boundaries.ts";
import { SlotIndex } from "../../engine/trust/find.ts";
import { reviewInstalled } from "../../engine/trust/review.ts";
import { canAsk, requireYes } from "../ask.ts";
import { type BoundaryName, boundaryName } from "../boundary-name.ts";
import { pinRequired } from "../consent.ts";
import { type GlobalOptions, suggestion, workspaceOf } from "../invocation.ts";
import { section } from "../output/layout.ts";
import { contentLines } from "../output/review.ts";
import { boundaryLines, findingLines } from "../output/review-text.ts";
import { print, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";

interface ApproveOptions extends GlobalOptions {
  accept?: string;
  failOpen?: boolean;
  acceptRisk?: string;
}

async function askForHash(
  workspace: Workspace,
  { name, id }: BoundaryName,
  manner: string,
  { acceptRisk }: ApproveOptions,
): Promise<string> {
  const ledger = readLedger(workspace);
  const slot = new SlotIndex(workspace, ledger).require(name);
  const shown = await reviewInstalled(workspace, ledger, slot);
  const boundary = requireBoundary(shown.review.boundaries, refKey(slot), id);
  const texts = isInstructionPack(shown.review, id) ? (boundary.files ?? []) : [];
  print([
    ...texts.flatMap((path) => section(path, contentLines(shown, path))),
    ...boundaryLines([boundary]),
    ...findingLines(boundary.risks ?? []),
  ]);
  if (!boundary.approved) {
    acceptedRisk(slot, { id, acceptRisk }, boundary.risks);
  }
  await requireYes(`Approve ${id} of ${slot.id}${manner}?`, {
    extension: refKey(slot),
    boundary: id,
  });
  return boundary.hash;
}

function grant(named: BoundaryName, options: ApproveOptions, done: string): Promise<Report> {
  const { name, id } = named;
  const workspace = workspaceOf(options);
  return journalRefusals(workspace, "approve", async () => {
    if (options.accept === undefined && !canAsk(options)) {
      throw pinRequired(`\`${suggestion(options, "review", name)}\``, "hash");
    }
    const { failOpen, acceptRisk } = options;
    const manner = failOpen ? " as fail-open" : "";
    const hash = options.accept ?? (await askForHash(workspace, named, manner, options));
    await approveBoundary(workspace, name, { id, hash, failOpen, acceptRisk });
    return {
      json: { boundary: id, approved: true, failOpen },
      lines: () => [[styled("green", done), ` ${id} of ${name}${manner}.`]],
    };
  });
}

async function withdraw(
  { name, id }: BoundaryName,
  options: GlobalOptions,
  done: string,
): Promise<Report> {
  await revokeBoundary(workspaceOf(options), name, id);
  return {
    json: { boundary: id, approved: false },
    lines: () => [[styled("green", done), ` ${id} of ${name}.`]],
  };
}

export function approve(first: string, rest: string[], options: ApproveOptions): Promise<Report> {
  // dalo's `approve revoke tool <identity>`. With two words, "revoke" is an extension's id.
  if (first === "revoke" && rest.length === 2) {
    return withdraw(boundaryName(rest), options, "Revoked");
  }
  return grant(boundaryName([first, ...rest]), options, "Approved");
}

export function revoke(first: string, rest: string[], options: GlobalOptions): Promise<Report> {
  return withdraw(boundaryName([first, ...rest]), options, "Revoked");
}

function packName(name: string, pack: string): BoundaryName {
  return { name, id: pack.startsWith("instruction:") ? pack : `instruction:${pack}` };
}

export function enableInstructions(
  name: string,
  pack: string,
  options: ApproveOptions,
): Promise<Report> {
  return grant(packName(name, pack), options, "Enabled");
}

export function disableInstructions(
  name: string,
  pack: string,
  options: GlobalOptions,
): Promise<Report> {
  return withdraw(packName(name, pack), options, "Disabled");
}
