import type { CodeAccess } from "../../../shared/access.ts";
import { reviewAndApprove, reviewAndEnable, seeContents } from "../../../shared/common-hints.ts";
import { localToolNamed } from "../../../shared/declared-tools.ts";
import type { Contribution, ExtensionRef, McpContribution } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import { suggestIn } from "../../../shared/hint.ts";
import type { LocalTool } from "../../../shared/local-tool.ts";
import { partName, partTitle } from "../../../shared/part-names.ts";
import type { Program } from "../../../shared/program.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Package } from "../formats/package.ts";
import { examine } from "../review/examine.ts";
import type { Approval, LedgerRecord, SealedPackages } from "../state/ledger-schema.ts";
import { sealedPath } from "../state/store.ts";
import { openSealed } from "../state/workspace/sealed.ts";
import type { Slot } from "../state/workspace/slots.ts";
import { awaitedBoundaries } from "./awaited.ts";
import { unapprovedBlocker } from "./blocker.ts";
import { hookOf, isApproved, requireBoundary } from "./boundaries.ts";
import { type AnyHook, isGuard } from "./hook-terms.ts";
import { inspectSlot } from "./list.ts";
import type { Policy } from "./policy/policy.ts";
import { assertSelected } from "./requirements/in-service.ts";

declare const proof: unique symbol;

/** Only this module can make one, and whatever runs or delivers takes nothing else. */
export type Approved<Thing> = Thing & { readonly [proof]: true };

/** An enabled extension whose installed and sealed bytes both had the approved digest just now. */
export interface Sealed extends ExtensionRef {
  /** Where it is installed and approved, which may be Personal. */
  workspace: Workspace;
  /** The sealed copy's folder, and what was read from it. */
  folder: string;
  content: Package;
  record: LedgerRecord;
  /** By boundary, the intact earlier versions that guards run from until they are approved again. */
  earlier?: Map<string, Approved<Sealed>>;
}

export interface Server {
  sealed: Approved<Sealed>;
  contribution: McpContribution;
  /** Its boundary's. */
  hash: string;
  /** Whether the code that starts is in the sealed copy, unlike that behind `npx` or a URL. */
  codeIsSealed: boolean;
  /** The npm packages that it runs from, where they are sealed. */
  packages?: SealedPackages;
  /** What its approval lets it reach. With none, it is not confined. */
  access?: CodeAccess;
  /** Once it is started: whose settings apply to it. */
  site?: { project: string; policy: Pick<Policy, "current"> };
}

/** An approved boundary that starts a program. */
export interface Code {
  sealed: Approved<Sealed>;
  boundary: string;
  /** What its approval lets it reach. With none, it is not confined. */
  access?: CodeAccess;
  isGuard?: boolean;
}

export interface Hook<Kind extends AnyHook = AnyHook> {
  sealed: Approved<Sealed>;
  contribution: Kind;
}

export interface Tool {
  sealed: Approved<Sealed>;
  contribution: LocalTool;
}

/** A plugin's program, with its native code approved if it has any. */
export interface Runnable {
  sealed: Approved<Sealed>;
  program: Program;
}

function notInService(slot: Slot, why: string): Refusal {
  return new Refusal("approval-required", `${slot.id} is ${why}.`, reviewAndEnable(slot)).about({
    extension: refKey(slot),
  });
}

/** Hashes the installed bytes again, and returns the record that approves them. */
export async function assertInService(
  workspace: Workspace,
  slot: Slot,
): Promise<LedgerRecord & { approval: Approval }> {
  const { record } = slot;
  const { status, error } = await inspectSlot(workspace, slot);
  if (status === "missing" && error !== undefined) {
    throw Refusal.from(error).about({ extension: refKey(slot) });
  }
  if (status !== "enabled" || record?.approval === undefined) {
    throw notInService(slot, `${status}, and so out of service`);
  }
  if (record.approval.bundle !== undefined) {
    await assertSelected(workspace, slot);
  }
  return { ...record, approval: record.approval };
}

/** Hashes the installed and the sealed bytes again. */
export async function approvedExtension(
  workspace: Workspace,
  slot: Slot,
): Promise<Approved<Sealed>> {
  return sealedOf(workspace, slot, await assertInService(workspace, slot));
}

/** For a vendor guard, which goes on running while the installed bytes are changed or missing. */
export async function approvedBytes(workspace: Workspace, slot: Slot): Promise<Approved<Sealed>> {
  const { record } = slot;
  if (!record?.enabled || record.approval === undefined) {
    throw notInService(slot, "not enabled");
  }
  return sealedOf(workspace, slot, { ...record, approval: record.approval });
}

async function openVersion(
  workspace: Workspace,
  slot: Slot,
  record: LedgerRecord,
  approval: Approval,
): Promise<Approved<Sealed> | undefined> {
  const { kind, id } = slot;
  const content = await openSealed(workspace, slot, approval);
  const folder = sealedPath(workspace.home, approval);
  const sealed: Sealed | undefined = content && { kind, id, workspace, folder, content, record };
  return sealed as Approved<Sealed> | undefined;
}

async function earlierVersions(
  workspace: Workspace,
  slot: Slot,
  record: LedgerRecord,
): Promise<Sealed["earlier"]> {
  const byDigest = new Map<string, Approved<Sealed> | undefined>();
  const versions: Sealed["earlier"] = new Map();
  for (const { id, earlier } of record.boundaries) {
    if (earlier !== undefined && !byDigest.has(earlier.digest)) {
      byDigest.set(earlier.digest, await openVersion(workspace, slot, record, earlier));
    }
    const version = earlier && byDigest.get(earlier.digest);
    if (version !== undefined) {
      versions.set(id, version);
    }
  }
  return versions;
}

async function sealedOf(
  workspace: Workspace,
  slot: Slot,
  record: LedgerRecord & { approval: Approval },
): Promise<Approved<Sealed>> {
  const sealed = await openVersion(workspace, slot, record, record.approval);
  if (sealed === undefined) {
    throw notInService(slot, "out of service, because its sealed copy is damaged or gone");
  }
  return { ...sealed, earlier: await earlierVersions(workspace, slot, record) };
}

/** The version that a hook runs from. */
export function versionFor(sealed: Approved<Sealed>, boundary: string): Approved<Sealed> {
  return sealed.earlier?.get(boundary) ?? sealed;
}

/** For a boundary that is known to be approved. */
export function codeOf(sealed: Approved<Sealed>, boundary: string): Code {
  const approval = sealed.record.boundaries.find(({ id }) => id === boundary);
  if (approval === undefined) {
    const message = `${partTitle(boundary)} of ${sealed.id} is not approved.`;
    throw new Refusal("approval-required", message, reviewAndApprove(sealed, boundary));
  }
  const { access, hook } = approval;
  return { sealed, boundary, access, isGuard: hook !== undefined && isGuard(hook) };
}

export function serversOf({ extension }: Package): McpContribution[] {
  return extension.contributions.filter((contribution) => contribution.kind === "mcp");
}

export function approvedServer(sealed: Approved<Sealed>, name: string): Approved<Server> {
  const extension = refKey(sealed);
  const boundary = requireBoundary(examine(sealed.content).boundaries, extension, `mcp:${name}`);
  const contribution = serversOf(sealed.content).find((each) => each.name === name);
  if (contribution === undefined || !isApproved(sealed.record, boundary)) {
    throw new Refusal(
      "approval-required",
      `The server ${name} of ${sealed.id} is not approved.`,
      reviewAndApprove(sealed, boundary.id),
    ).about({ extension, boundary: boundary.id });
  }
  const { hash, codeIsSealed = false } = boundary;
  const { access, packages } = sealed.record.boundaries.find(({ id }) => id === boundary.id) ?? {};
  return { sealed, contribution, hash, packages, codeIsSealed, access } as Approved<Server>;
}

/** A sandboxed program needs only the digest. Any other needs `native-code` too. */
export function mayRunProgram({ content, record }: Approved<Sealed>): boolean {
  const { program } = content.extension;
  if (program === undefined || program.type === "wasm") {
    return program !== undefined;
  }
  const boundary = examine(content).boundaries.find(({ kind }) => kind === "native-code");
  return boundary !== undefined && isApproved(record, boundary);
}

export function nativeAccess({ record }: Sealed): CodeAccess | undefined {
  return record.boundaries.find(({ id }) => id === "native-code")?.access;
}

export function approvedProgram(sealed: Approved<Sealed>): Approved<Runnable> {
  const extension = refKey(sealed);
  const { program } = sealed.content.extension;
  if (program === undefined) {
    const hint = seeContents(sealed);
    throw new Refusal("not-found", `${sealed.id} has no program.`, hint);
  }
  if (!mayRunProgram(sealed)) {
    const scope = sealed.workspace.personal ? sealed.workspace : undefined;
    throw new Refusal(
      "approval-required",
      `The native code of ${sealed.id} is not approved.`,
      suggestIn(scope, "Review it, and then accept that.", "trust", sealed, "--yes"),
    ).about({ extension, boundary: "native-code" });
  }
  return { sealed, program } as Approved<Runnable>;
}

export function approvedServers(sealed: Approved<Sealed>): Approved<Server>[] {
  const servers = serversOf(sealed.content);
  const boundaries = servers.length > 0 ? examine(sealed.content).boundaries : [];
  const approved = new Set(
    boundaries.filter((each) => isApproved(sealed.record, each)).map(({ id }) => id),
  );
  return servers
    .filter(({ name }) => approved.has(`mcp:${name}`))
    .map(({ name }) => approvedServer(sealed, name));
}

export function approvedTool(sealed: Approved<Sealed>, name: string): Approved<Tool> {
  const extension = refKey(sealed);
  const boundary = requireBoundary(examine(sealed.content).boundaries, extension, `tool:${name}`);
  const contribution = localToolNamed(sealed.content.extension, name);
  if (contribution === undefined || !isApproved(sealed.record, boundary)) {
    throw new Refusal(
      "approval-required",
      `The tool ${name} of ${sealed.id} is not approved.`,
      reviewAndApprove(sealed, boundary.id),
    ).about({ extension, boundary: boundary.id });
  }
  return { sealed, contribution } as Approved<Tool>;
}

export function approvedHook(current: Approved<Sealed>, id: string): Approved<Hook> {
  const sealed = versionFor(current, id);
  const extension = refKey(sealed);
  const boundary = requireBoundary(examine(sealed.content).boundaries, extension, id);
  const contribution = hookOf(sealed.content, id);
  if (contribution === undefined || !isApproved(sealed.record, boundary)) {
    throw new Refusal(
      "approval-required",
      `This version of the ${partName(id)} is not approved.`,
      reviewAndApprove(sealed, id),
    ).about({ extension, boundary: id });
  }
  return { sealed, contribution } as Approved<Hook>;
}

/**
 * Its contributions, less those that wait for a boundary or that only a whole plugin can have.
 * None while a required one waits.
 */
export function approvedContributions({ content, record }: Approved<Sealed>): Contribution[] {
  const awaited = awaitedBoundaries(content, record);
  return unapprovedBlocker(content, record, awaited) === undefined
    ? content.extension.contributions.filter((each) => !awaited.has(each) && !("wholeOnly" in each))
    : [];
}
