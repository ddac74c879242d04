import { homedir } from "node:os";
import { basename, isAbsolute, join } from "node:path";
import {
  type CodeAccess,
  type Confinement,
  DEFAULT_ACCESS,
  FULL_ACCESS,
  MAX_ACCESS_PATHS,
} from "../../../shared/access.ts";
import { Refusal } from "../../../shared/failure.ts";
import { obstacleToConfining } from "../base/confine/system.ts";
import { exists } from "../base/files/exists.ts";
import { isInside } from "../base/files/inside.ts";
import { realTarget } from "../base/files/real-target.ts";
import { plugsealHome } from "../base/home.ts";
import type { Package } from "../formats/package.ts";
import type { LedgerRecord } from "../state/ledger-schema.ts";

interface Pin {
  id: string;
  hash: string;
  access?: CodeAccess;
}

const CONTAINERS = new Set(["docker", "podman"]);
const NEEDS_CONTAINERS = "It starts a container, which works only once you lift its confinement.";
const CAN_ADD = "It could still add configuration that the project does not have yet.";

/** The program of a boundary that Plugseal can confine. */
function commandOf({ extension }: Package, id: string): string | undefined {
  const server = extension.contributions.find(
    (each) => each.kind === "mcp" && `mcp:${each.name}` === id,
  );
  return server?.kind === "mcp" && server.transport.type === "stdio"
    ? server.transport.command
    : undefined;
}

/** An approval keeps what it has, and a new version is offered what the last one had. */
function standingAccess(
  record: LedgerRecord | undefined,
  { id, hash }: Pin,
): CodeAccess | undefined {
  const approval = record?.boundaries.find((each) => each.id === id);
  if (approval?.hash === hash) {
    return approval.access;
  }
  const earlier = approval?.access ?? record?.ended?.find((each) => each.id === id)?.access;
  return earlier ?? (obstacleToConfining() === undefined ? DEFAULT_ACCESS : undefined);
}

/** Undefined for a boundary that Plugseal does not confine. */
export function confinementOf(
  record: LedgerRecord | undefined,
  opened: Package,
  pin: Pin,
): Confinement | undefined {
  const command = commandOf(opened, pin.id);
  if (command === undefined) {
    return undefined;
  }
  return {
    access: standingAccess(record, pin) ?? FULL_ACCESS,
    obstacle: obstacleToConfining(),
    caveats: [CAN_ADD, ...(CONTAINERS.has(basename(command)) ? [NEEDS_CONTAINERS] : [])],
  };
}

function realPath(given: string): string {
  const path = given === "~" || given.startsWith("~/") ? join(homedir(), given.slice(1)) : given;
  const real = isAbsolute(path) && !path.includes("\0") ? realTarget(path) : undefined;
  if (real === undefined || !exists(real)) {
    const hint = "Give the full path of a file or folder, and create it first if need be.";
    throw new Refusal("not-found", `There is nothing at ${given}.`, hint);
  }
  const isOwnState = isInside(realTarget(plugsealHome()) ?? plugsealHome(), real);
  if (isOwnState || real === "/" || isInside("/proc", real)) {
    const message = `Access to ${given} would undo the confinement.`;
    throw new Refusal("denied", message, "Choose another path, or lift the confinement.");
  }
  return real;
}

/** What a person chose, as it will be shown and stored: with the paths that links lead to. */
export function checkedAccess(opened: Package, id: string, chosen: CodeAccess): CodeAccess {
  if (commandOf(opened, id) === undefined) {
    const message = `${id} is not a server that runs on this computer, so it has no access to set.`;
    throw new Refusal("usage", message, "Approve it as it is.");
  }
  if (!chosen.confined) {
    return FULL_ACCESS;
  }
  const obstacle = obstacleToConfining();
  if (obstacle !== undefined) {
    throw new Refusal("denied", `This system cannot confine ${id}.`, obstacle);
  }
  const write = [...new Set(chosen.write.map(realPath))];
  const read = [...new Set(chosen.read.map(realPath))].filter((path) => !write.includes(path));
  if (read.length + write.length > MAX_ACCESS_PATHS) {
    const message = `A server can be given at most ${MAX_ACCESS_PATHS} paths.`;
    throw new Refusal("limit-exceeded", message, "Give it a folder that holds several.");
  }
  return { confined: true, network: chosen.network, read, write };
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
  return commandOf(opened, pin.id) === undefined ? undefined : standingAccess(record, pin);
}
