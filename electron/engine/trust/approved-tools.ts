import { join } from "node:path";
import { refKey } from "../../../shared/workspace.ts";
import { readState } from "../base/files/read-state.ts";
import { holderOf } from "../base/kin.ts";
import { canonicalHash } from "../base/snapshot/hash.ts";
import type { Server } from "./approved.ts";
import type { ApprovedToolsFile } from "./approved-tools-schema.ts";
import validate from "./approved-tools-schema.ts?guard";

export const TOOLS_VERSION = 2;

export type Pins = Pick<ApprovedToolsFile, "tools" | "texts" | "asks" | "always">;

/** Why Plugseal does not ask about an agent's call that no rule covers. */
export type Waiver = "agent-asks" | "always" | "picked";

export function approvedToolsKey({
  sealed,
  contribution,
  hash,
}: Server): Omit<ApprovedToolsFile, "version" | keyof Pins> {
  return { extension: refKey(sealed), server: contribution.name, boundary: hash };
}

/** A file to each, so that a damaged one stops one server, and a rollback finds its own list. */
export function approvedToolsPath(server: Server): string {
  const name = canonicalHash(approvedToolsKey(server)).slice(0, 32);
  return join(holderOf(server.sealed.workspace).stateFolder, "pins", `${name}.json`);
}

/** Undefined until a first list was approved. */
export function readApprovedTools(server: Server): Pins | undefined {
  return readState<ApprovedToolsFile>(approvedToolsPath(server), {
    version: TOOLS_VERSION,
    validate,
  });
}

export function waiverFor(server: Server, tool: string): Waiver | undefined {
  const { asks, always = [] } = readApprovedTools(server) ?? {};
  if (asks === "agent") {
    return "agent-asks";
  }
  return always.includes(tool) ? "always" : undefined;
}
