import { accessSummary } from "../../../shared/access.ts";
import { SHARED_BY_HOOKS, sharesAccess } from "../../../shared/hook-access.ts";
import { type HookPolicy, policyNames, withChoice } from "../../../shared/hook-policy.ts";
import { partName } from "../../../shared/part-names.ts";
import { isInstructionPack } from "../../../shared/requirements.ts";
import { refKey } from "../../../shared/workspace.ts";
import { commit, propose, type Yes } from "../../engine/api/decide.ts";
import { revokeBoundary } from "../../engine/api/disable.ts";
import { checkApprovable } from "../../engine/api/review.ts";
import { type AccessOptions, accessWith, changesAccess } from "../access-options.ts";
import { requireYes } from "../ask.ts";
import { type BoundaryName, boundaryName } from "../boundary-name.ts";
import { assertCanAsk } from "../consent.ts";
import { type GlobalOptions, workspaceOf } from "../invocation.ts";
import { section } from "../output/layout.ts";
import { contentLines } from "../output/review.ts";
import { boundaryLines, findingLines } from "../output/review-text.ts";
import { print, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { contextOf } from "../source.ts";

interface ApproveOptions extends GlobalOptions, HookPolicy, AccessOptions {
  accept?: string;
  acceptRisk?: string;
}

async function grant(named: BoundaryName, options: ApproveOptions, done: string): Promise<Report> {
  const { name, id } = named;
  const { accept, failOpen, failClosed, mayGrant, acceptRisk } = options;
  const policy = { failOpen, failClosed, mayGrant };
  const proposal = await propose(contextOf(options), "approve", named);
  const changed = changesAccess(options) ? (await proposal.show()).boundary : undefined;
  const access = changed && accessWith(options, changed.confinement?.access);
  const notes = changed && sharesAccess(changed) ? [SHARED_BY_HOOKS] : [];
  const terms = [...policyNames(policy), ...(access ? [accessSummary(access)] : [])].join(" and ");
  const manner = terms && ` as ${terms}`;
  async function ask(): Promise<Yes<"approve">> {
    assertCanAsk(options, ["review", name], "hash");
    const { shown, boundary } = await proposal.show();
    const { review } = shown;
    const texts = isInstructionPack(review, id) ? (boundary.files ?? []) : [];
    const answer = { id, hash: boundary.hash, ...policy, acceptRisk, access };
    const chosen = access && checkApprovable(shown, [answer])[0]?.boundary;
    const keepsTerms = access !== undefined && policyNames(policy).length === 0;
    const terms = keepsTerms ? {} : withChoice(boundary, policy);
    print([
      ...texts.flatMap((path) => section(path, contentLines(shown, path))),
      ...boundaryLines([{ ...(chosen ?? boundary), ...terms }]),
      ...notes,
      ...findingLines(boundary.risks ?? []),
    ]);
    checkApprovable(shown, [answer]);
    await requireYes(`Approve the ${partName(id)} of ${review.id}${manner}?`, {
      extension: refKey(review),
      boundary: id,
    });
    return answer;
  }
  await commit(
    proposal,
    accept === undefined ? { ask } : { pinned: { hash: accept, ...policy, acceptRisk, access } },
  );
  return {
    json: { boundary: id, approved: true, ...policy, access },
    lines: () => [[styled("green", done), ` the ${partName(id)} of ${name}${manner}.`], ...notes],
  };
}

async function withdraw(
  { name, id }: BoundaryName,
  options: GlobalOptions,
  done: string,
): Promise<Report> {
  await revokeBoundary(workspaceOf(options), name, id);
  return {
    json: { boundary: id, approved: false },
    lines: () => [[styled("green", done), ` the ${partName(id)} of ${name}.`]],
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
