import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import {
  type CodeAccess,
  type Confinement,
  DEFAULT_ACCESS,
  FULL_ACCESS,
  MAX_ACCESS_PATHS,
} from "../../../shared/access.ts";
import { ACTIVE_CONTENT, type McpContribution, NATIVE_CODE } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import { partName, partTitle } from "../../../shared/part-names.ts";
import type { Boundary } from "../../../shared/review.ts";
import { canGuardNames } from "../base/confine/name-guard.ts";
import { obstacleToConfining } from "../base/confine/system.ts";
import { exists } from "../base/files/exists.ts";
import { realTarget } from "../base/files/real-target.ts";
import { projectAround } from "../base/workspace.ts";
import { containerRunOf, namesEngine, openingsOf } from "../formats/container-run.ts";
import { loneSkillHooks } from "../formats/lone-skill-hooks.ts";
import type { Package } from "../formats/package.ts";
import { examine } from "../review/examine.ts";
import { activeContent } from "../review/findings/active-content.ts";
import type { LedgerRecord } from "../state/ledger-schema.ts";
import { checkedHosts } from "./hosts.ts";
import { undoesConfinement } from "./policy/writable-roots.ts";

interface Pin {
  id: string;
  hash: string;
  access?: CodeAccess;
}

const NEEDS_CONTAINERS = "It starts a container, which works only once you lift its confinement.";
const NEVER_GRANT = "Its command hooks can block a call, and cannot allow one in your place.";
const CAN_ADD = "It could still add configuration that the project does not have yet.";
const SHARES_PROCESS =
  "CodeWork plugins share one process, which gets only the access that all of them have.";

function localServer({ extension }: Package, id: string): McpContribution | undefined {
  const server = extension.contributions.find(
    (each) => each.kind === "mcp" && `mcp:${each.name}` === id,
  );
  return server?.kind === "mcp" && server.transport.type === "stdio" ? server : undefined;
}

/** What its options open, for a server that does no more than start a container. */
function containerOf(opened: Package, id: string): string[] | undefined {
  const server = localServer(opened, id);
  const run = server && containerRunOf(server);
  return typeof run === "object" ? openingsOf(run) : undefined;
}

/** The boundaries that cover hooks in frontmatter, where Plugseal starts those. */
function withSkillHooks(opened: Package): string[] {
  const { kind, tree, bundle, contributions } = opened.extension;
  if (kind === "skill") {
    const hasHooks = examine(opened).active.some(({ code }) => code === "frontmatter-hooks");
    return hasHooks && loneSkillHooks(opened) ? [ACTIVE_CONTENT] : [];
  }
  if (tree === undefined || bundle !== undefined) {
    return [];
  }
  return [...activeContent(examine(opened).active, contributions)]
    .filter(([, findings]) => findings.some(({ code }) => code === "frontmatter-hooks"))
    .map(([id]) => id);
}

const commandHooks = new WeakMap<Package, Set<string>>();

/** Their boundaries. Kept, since each of a plugin's hooks asks for all of them. */
function commandHooksOf(opened: Package): Set<string> {
  const ids =
    commandHooks.get(opened) ??
    new Set([
      ...opened.extension.contributions.flatMap((each) =>
        each.kind === "hook" && (each.type ?? "command") === "command" ? [`hook:${each.name}`] : [],
      ),
      ...withSkillHooks(opened),
    ]);
  commandHooks.set(opened, ids);
  return ids;
}

/** A hook that calls a local tool or a plugin's program has the access of that. */
function startsProcess(opened: Package, id: string): boolean {
  return (
    id === NATIVE_CODE ||
    id.startsWith("tool:") ||
    commandHooksOf(opened).has(id) ||
    localServer(opened, id) !== undefined
  );
}

/** The approvals that have one access with this boundary: for a command hook, all of them. */
export function sharingAccess(
  record: LedgerRecord | undefined,
  opened: Package,
  id: string,
): LedgerRecord["boundaries"] {
  const hooks = commandHooksOf(opened);
  return hooks.has(id) ? (record?.boundaries ?? []).filter((each) => hooks.has(each.id)) : [];
}

/** An approval keeps what it has, and a new version is offered what the last one had. */
function standingAccess(
  record: LedgerRecord | undefined,
  opened: Package,
  { id, hash }: Pin,
): CodeAccess | undefined {
  const approval = record?.boundaries.find((each) => each.id === id);
  if (approval?.hash === hash) {
    return approval.access;
  }
  const hooks = commandHooksOf(opened);
  const isKin = (other: string): boolean => other === id || (hooks.has(id) && hooks.has(other));
  const earlier = [...(record?.boundaries ?? []), ...(record?.ended ?? []).toReversed()].find(
    (each) => each.access !== undefined && isKin(each.id),
  );
  // A container's client needs its engine. Nothing is stored, so no other command inherits this.
  const canConfine = containerOf(opened, id) === undefined && obstacleToConfining() === undefined;
  return earlier?.access ?? (canConfine ? DEFAULT_ACCESS : undefined);
}

function skillHookCaveats(opened: Package): string[] {
  const unread = loneSkillHooks(opened)?.omissions ?? [];
  return [NEVER_GRANT, ...unread.map(({ part, reason }) => `Left out: ${part}. ${reason}`)];
}

/** Whether an agent itself runs some of it, which Plugseal then cannot confine. */
export function isLeftToAgent(opened: Package, boundary: Pick<Boundary, "id" | "kind">): boolean {
  const { id } = boundary;
  if (!id.startsWith(ACTIVE_CONTENT)) {
    return boundary.kind === "active-content" || boundary.kind === "agent-code";
  }
  const { kind, contributions, manifestPath } = opened.extension;
  const findings = activeContent(examine(opened).active, contributions).get(id) ?? [];
  const isStarted = (file: string): boolean =>
    commandHooksOf(opened).has(id) && (kind === "plugin" || file === manifestPath);
  return findings.some(({ code, file }) =>
    code === "frontmatter-hooks" ? !isStarted(file) : code !== "pre-approved-tools",
  );
}

/** Undefined for a boundary that Plugseal does not confine. */
export function confinementOf(
  record: LedgerRecord | undefined,
  opened: Package,
  pin: Pin,
): Confinement | undefined {
  if (!startsProcess(opened, pin.id)) {
    return undefined;
  }
  const server = localServer(opened, pin.id);
  return {
    access: standingAccess(record, opened, pin) ?? FULL_ACCESS,
    obstacle: obstacleToConfining(),
    caveats: [
      ...(pin.id.startsWith(ACTIVE_CONTENT) ? skillHookCaveats(opened) : []),
      ...(canGuardNames() ? [] : [CAN_ADD]),
      ...(server && namesEngine(server) ? [NEEDS_CONTAINERS] : []),
      ...(opened.extension.program?.type === "module" ? [SHARES_PROCESS] : []),
    ],
    container: containerOf(opened, pin.id),
  };
}

/** A path that is not there can be opened only in a project, since a mount needs one that is. */
function realPath(given: string, canBeNew: boolean): string {
  const path = given === "~" || given.startsWith("~/") ? join(homedir(), given.slice(1)) : given;
  const real = isAbsolute(path) && !path.includes("\0") ? realTarget(path) : undefined;
  if (real === undefined || !(exists(real) || (canBeNew && projectAround(real)))) {
    const hint = "Give the full path of a file or folder, and create it first if need be.";
    throw new Refusal("not-found", `There is nothing at ${given}.`, hint);
  }
  if (undoesConfinement(real)) {
    const message = `Access to ${given} would undo the confinement.`;
    throw new Refusal("denied", message, "Choose another path, or lift the confinement.");
  }
  return real;
}

/** What a person chose, as it will be shown and stored: with the paths that links lead to. */
export function checkedAccess(opened: Package, id: string, chosen: CodeAccess): CodeAccess {
  if (!startsProcess(opened, id)) {
    const message = `${partTitle(id)} starts no program of its own here, so it has no access to set.`;
    throw new Refusal("usage", message, "Approve it as it is.");
  }
  if (!chosen.confined) {
    return FULL_ACCESS;
  }
  const obstacle = obstacleToConfining();
  if (obstacle !== undefined) {
    throw new Refusal("denied", `This system cannot confine the ${partName(id)}.`, obstacle);
  }
  const write = [...new Set(chosen.write.map((path) => realPath(path, true)))];
  const readable = chosen.read.map((path) => realPath(path, false));
  const read = [...new Set(readable)].filter((path) => !write.includes(path));
  if (read.length + write.length > MAX_ACCESS_PATHS) {
    const message = `${partTitle(id)} can be given at most ${MAX_ACCESS_PATHS} paths.`;
    throw new Refusal("limit-exceeded", message, "Give it a folder that holds several.");
  }
  const hosts = checkedHosts(chosen.hosts ?? []);
  const reach = hosts.length > 0 ? { network: false, hosts } : { network: chosen.network };
  return { confined: true, ...reach, read, write };
}

/** What an approval stores. With none, the code is not confined. */
export function accessToStore(
  record: LedgerRecord,
  opened: Package,
  pin: Pin,
): CodeAccess | undefined {
  if (pin.access !== undefined) {
    return checkedAccess(opened, pin.id, pin.access);
  }
  return startsProcess(opened, pin.id) ? standingAccess(record, opened, pin) : undefined;
}
