import { join } from "node:path";
import { refKey } from "../../../shared/workspace.ts";
import { stateReader } from "../base/files/read-state.ts";
import { holderOf } from "../base/kin.ts";
import { canonicalHash } from "../base/snapshot/hash.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Server } from "./approved.ts";
import type { ApprovedToolsFile } from "./approved-tools-schema.ts";
import validate from "./approved-tools-schema.ts?guard";

export const TOOLS_VERSION = 2;

const readFile = stateReader<ApprovedToolsFile>({ version: TOOLS_VERSION, validate });

export type Pins = Pick<ApprovedToolsFile, "tools" | "texts" | "asks" | "always">;

/** Why Plugseal does not ask about an agent's call that no rule covers. */
export type Waiver = "agent-asks" | "always" | "picked";

type Key = Omit<ApprovedToolsFile, "version" | keyof Pins>;

export function waiverIn(pins: Pins | undefined, tool: string): Waiver | undefined {
  if (pins?.asks === "agent") {
    return "agent-asks";
  }
  return pins?.always?.includes(tool) ? "always" : undefined;
}

export function approvedToolsKey({ sealed, contribution, hash }: Server): Key {
  return { extension: refKey(sealed), server: contribution.name, boundary: hash };
}

/** A file to each, so that a damaged one stops one server, and a rollback finds its own list. */
function pinsPath(workspace: Workspace, key: Key): string {
  return join(holderOf(workspace).stateFolder, "pins", `${canonicalHash(key).slice(0, 32)}.json`);
}

export function approvedToolsPath(server: Server): string {
  return pinsPath(server.sealed.workspace, approvedToolsKey(server));
}

/** Undefined until a first list was approved. */
export function readPins(workspace: Workspace, key: Key): Pins | undefined {
  return readFile(pinsPath(workspace, key));
}

export function readApprovedTools(server: Server): Pins | undefined {
  return readPins(server.sealed.workspace, approvedToolsKey(server));
}
