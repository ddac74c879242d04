import { accessSummary, type CodeAccess } from "../../../shared/access.ts";
import { localToolNamed } from "../../../shared/declared-tools.ts";
import type { Contribution, ExtensionRef } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import { suggest } from "../../../shared/hint.ts";
import { type HookPolicy, policyNames } from "../../../shared/hook-policy.ts";
import { partName, partTitle } from "../../../shared/part-names.ts";
import type { EarlierApproval } from "../../../shared/review.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Package } from "../formats/package.ts";
import { examine } from "../review/examine.ts";
import { acceptedRisk } from "../review/risk.ts";
import type { Transaction } from "../state/change/transaction.ts";
import type {
  Approval,
  Ending,
  HookTerms,
  LedgerRecord,
  SealedPackages,
} from "../state/ledger-schema.ts";
import { sameHash } from "./accept.ts";
import { accessToStore, sharingAccess } from "./access.ts";
import { type AnyHook, canGrant, isCommand, isGuard, isWatched, triggerOf } from "./hook-terms.ts";
import { asPrevious } from "./previous.ts";
import { obstacleTo } from "./tool-obstacles.ts";

export interface Answer {
  id: string;
  hash: string;
  /** For a guard: let its calls through when it cannot answer. */
  failOpen?: boolean;
  /** For a guard: block its calls when it cannot answer. */
  failClosed?: boolean;
  /** For a vendor hook: let it say yes in the user's place. */
  mayGrant?: boolean;
  /** For a member with a high-severity finding: why it is approved all the same. */
  acceptRisk?: string;
  /** For a server: the tree that was sealed for this answer. No front end sets it. */
  packages?: SealedPackages;
  /** For what starts a program: what it may reach, in place of what the review offers. */
  access?: CodeAccess;
}

export function isApproved(record: LedgerRecord | undefined, { id, hash }: Answer): boolean {
  return record?.boundaries.some((each) => each.id === id && each.hash === hash) ?? false;
}

function isHook(each: Contribution): each is AnyHook {
  if (each.kind === "program-hook") {
    return each.point !== undefined;
  }
  return each.kind === "hook" || each.kind === "tool-hook";
}

export function hookOf({ extension }: Package, boundary: string): AnyHook | undefined {
  return extension.contributions.filter(isHook).find(({ name }) => `hook:${name}` === boundary);
}

/** The boundary of the local tool that a hook calls. */
export function toolBoundaryOf(opened: Package, boundary: string): string | undefined {
  const hook = hookOf(opened, boundary);
  return hook?.kind === "tool-hook" ? `tool:${hook.tool}` : undefined;
}

/** The terms that a hook has, or would have if nothing were chosen. Empty where there are none. */
export function guardPolicy(
  record: LedgerRecord | undefined,
  opened: Package,
  { id, hash }: Answer,
): HookPolicy {
  const approval = record?.boundaries.find((each) => each.id === id && each.hash === hash);
  return policyOf(approval?.hook ?? termsOf(opened, { id, hash }));
}

function policyOf(terms: HookTerms | undefined): HookPolicy {
  if (terms === undefined || !isGuard(terms)) {
    return {};
  }
  return {
    ...(isWatched(terms) && { failOpen: terms.failOpen && !terms.agentRules }),
    ...(isWatched(terms) && isCommand(terms) && { failClosed: !terms.failOpen }),
    ...(canGrant(terms) && { mayGrant: terms.mayGrant === true }),
  };
}

function assertTermsFit(hook: AnyHook | undefined, answer: Answer): void {
  const { id, failOpen, failClosed, mayGrant } = answer;
  const trigger = hook && triggerOf(hook);
  const hint = `Approve it without ${failOpen ? "--fail-open" : "--fail-closed"}.`;
  if (failOpen && failClosed) {
    throw new Refusal(
      "usage",
      `${partTitle(id)} cannot be both fail-open and fail-closed.`,
      "Choose one.",
    );
  }
  if ((failOpen || failClosed) && !(trigger && isGuard(trigger))) {
    throw new Refusal(
      "usage",
      `${partTitle(id)} is not a guard, so its failure blocks nothing as it is.`,
      hint,
    );
  }
  if (failClosed && trigger && !isWatched(trigger)) {
    throw new Refusal(
      "usage",
      `Only the agent sees ${id} fail, so Plugseal cannot block then.`,
      hint,
    );
  }
  if (mayGrant && !(trigger && canGrant(trigger))) {
    throw new Refusal(
      "usage",
      `${partTitle(id)} cannot grant anything.`,
      "Approve it without --may-grant.",
    );
  }
}

function termsOf(opened: Package, answer: Answer): HookTerms | undefined {
  const { id, failOpen = false, failClosed, mayGrant } = answer;
  const hook = hookOf(opened, id);
  assertTermsFit(hook, answer);
  if (hook === undefined) {
    return undefined;
  }
  const trigger = triggerOf(hook);
  const agentRules = isCommand(trigger) && isGuard(trigger) && !failOpen && !failClosed;
  return {
    ...trigger,
    order: opened.extension.contributions.indexOf(hook),
    failOpen: failOpen || agentRules,
    agentRules: agentRules || undefined,
    mayGrant: mayGrant || undefined,
  };
}

function blocksOnFailure(terms: HookTerms | undefined): boolean {
  return terms !== undefined && !terms.failOpen && isGuard(terms);
}

function isVendorGuard(terms: HookTerms | undefined): boolean {
  return terms !== undefined && isCommand(terms) && isGuard(terms);
}

function outlastsChange(terms: HookTerms | undefined): boolean {
  return blocksOnFailure(terms) || isVendorGuard(terms);
}

/** Whether a guard still stands, by blocking or by running, while other bytes are installed. */
export function hasBlockingGuard({ boundaries }: LedgerRecord): boolean {
  return boundaries.some(({ hook }) => outlastsChange(hook));
}

/** Remembers how a boundary lost its approval. Without `by`, forgets it. */
export function noteEnding(
  record: LedgerRecord,
  id: string,
  by?: Ending["by"],
  access?: CodeAccess,
): void {
  const others = record.ended?.filter((each) => each.id !== id) ?? [];
  const ended = by === undefined ? others : [...others, { id, by, access }];
  record.ended = ended.length > 0 ? ended : undefined;
}

/**
 * An unchanged boundary is not asked again. Any other loses its approval. A guard that the new
 * bytes still declare keeps its old hash until it is decided on: a vendor guard runs as it was
 * approved, and any other blocks if it is fail-closed.
 */
export function keptBoundaries(
  { boundaries }: LedgerRecord,
  opened: Package,
): LedgerRecord["boundaries"] {
  const current = boundaries.length > 0 ? examine(opened).boundaries : [];
  const hashes = new Map(current.map(({ id, hash }) => [id, hash]));
  return boundaries.filter(
    ({ id, hash, hook }) => hashes.get(id) === hash || (hashes.has(id) && outlastsChange(hook)),
  );
}

/** The approvals of the boundaries that these bytes still declare, for a review to offer again. */
export function earlierApprovals(
  record: LedgerRecord | undefined,
  opened: Package,
): EarlierApproval[] {
  const hashes = new Map(examine(opened).boundaries.map(({ id, hash }) => [id, hash]));
  const declared = (record?.boundaries ?? []).filter(({ id }) => hashes.has(id));
  return declared.map(({ id, hash, hook, packages }) => {
    const runs = hashes.get(id) === hash || isVendorGuard(hook);
    const otherwise = blocksOnFailure(hook) ? "blocks" : undefined;
    const meanwhile = runs ? "runs" : otherwise;
    return { id, terms: policyOf(hook), sealed: packages !== undefined, meanwhile };
  });
}

/** The approved guards that these bytes no longer declare. Undefined where there are none. */
export function endedGuards(
  record: LedgerRecord | undefined,
  opened: Package,
): string[] | undefined {
  const ids = (record?.boundaries ?? [])
    .filter(({ id, hook }) => hook && isGuard(hook) && hookOf(opened, id) === undefined)
    .map(({ id }) => id);
  return ids.length > 0 ? ids : undefined;
}

/** `replaced` is the approval that the record had before these bytes. */
export function dropStaleBoundaries(
  record: LedgerRecord,
  opened: Package,
  replaced: Approval | undefined,
): void {
  for (const { id, hash, access } of record.boundaries) {
    if (examine(opened).boundaries.some((each) => each.id === id && each.hash !== hash)) {
      noteEnding(record, id, "change", access);
    }
  }
  record.boundaries = keptBoundaries(record, opened).map(({ earlier = replaced, ...kept }) => {
    const isCurrent = examine(opened).boundaries.some(({ hash }) => hash === kept.hash);
    return isVendorGuard(kept.hook) && !isCurrent ? { ...kept, earlier } : kept;
  });
}

export function requireBoundary<Found extends Answer>(
  boundaries: Found[],
  extension: string,
  id: string,
): Found {
  const boundary = boundaries.find((each) => each.id === id);
  if (boundary === undefined) {
    const hint = suggest("See its parts.", "review", extension);
    throw new Refusal("not-found", `${extension} has no part named ${id}.`, hint);
  }
  return boundary;
}

/** The boundary that a pin names, provided that it still has the pinned hash. */
export function pinnedBoundary<Found extends Answer>(
  boundaries: Found[],
  ref: ExtensionRef,
  pin: Answer,
): Found {
  const boundary = requireBoundary(boundaries, refKey(ref), pin.id);
  if (!sameHash(pin.hash, boundary.hash)) {
    throw new Refusal(
      "boundary-mismatch",
      `${partTitle(pin.id)} of ${ref.id} does not have the hash that you accepted.`,
      `Review ${ref.id} again, and accept the hash that the review shows.`,
    ).about({ extension: refKey(ref), boundary: pin.id });
  }
  return boundary;
}

/** A hook that calls a local tool is approved only while that tool could run. */
function assertToolIsReady(record: LedgerRecord, opened: Package, id: string): void {
  const hook = hookOf(opened, id);
  if (hook?.kind !== "tool-hook") {
    return;
  }
  const extension = refKey(record);
  const boundary = requireBoundary(examine(opened).boundaries, extension, `tool:${hook.tool}`);
  const tool = localToolNamed(opened.extension, hook.tool);
  const obstacle = tool && obstacleTo(tool);
  if (obstacle !== undefined || !isApproved(record, boundary)) {
    throw new Refusal(
      "requirement-unmet",
      `${partTitle(id)} needs the ${partName(boundary.id)}, which is not ready.`,
      obstacle?.reason ?? suggest("Approve that first.", "approve", opened.extension, boundary.id),
    ).about({ extension, boundary: id });
  }
}

function changesOnlyAccess(answer: Answer): boolean {
  return answer.access !== undefined && policyNames(answer).length === 0;
}

function replacesPackages({ boundaries }: LedgerRecord, pin: Answer): boolean {
  const earlier = boundaries.find(({ id, hash }) => id === pin.id && hash === pin.hash)?.packages;
  return earlier !== undefined && pin.packages !== undefined && earlier.hash !== pin.packages.hash;
}

export function approveBoundaries(
  transaction: Transaction,
  record: LedgerRecord,
  opened: Package,
  pins: Answer[],
): void {
  const extension = refKey(record);
  const current = pins.length > 0 ? examine(opened).boundaries : [];
  if (pins.some((pin) => replacesPackages(record, pin))) {
    record.previous = asPrevious(record);
  }
  for (const pin of pins) {
    const { id, hash, risks } = pinnedBoundary(current, record, pin);
    const reason = isApproved(record, { id, hash }) ? undefined : acceptedRisk(record, pin, risks);
    if (reason !== undefined) {
      const detail = { extension, boundary: id, hash, reason };
      transaction.journal.push({ kind: "risk-accepted", detail });
    }
    const others = record.boundaries.filter((each) => each.id !== id);
    const earlier = record.boundaries.find((each) => each.id === id && each.hash === hash);
    const hook = (changesOnlyAccess(pin) ? earlier?.hook : undefined) ?? termsOf(opened, pin);
    const packages = pin.packages ?? earlier?.packages;
    const access = accessToStore(record, opened, { id, hash, access: pin.access });
    const approvedAt = new Date().toISOString();
    record.boundaries = [...others, { id, hash, approvedAt, hook, access, packages }];
    for (const other of pin.access ? sharingAccess(record, opened, id) : []) {
      other.access = access;
    }
    const terms = [...policyNames(pin), ...(access ? [accessSummary(access)] : [])];
    const policy = terms.join(", ") || undefined;
    const detail = {
      extension,
      digest: opened.snapshot.digest,
      boundary: id,
      hash: packages?.hash ?? hash,
      policy,
    };
    transaction.journal.push({ kind: "boundary-approved", detail });
    noteEnding(record, id);
  }
  // After them all, so that a hook and its tool can be approved together, in either order.
  for (const { id } of pins) {
    assertToolIsReady(record, opened, id);
  }
}
