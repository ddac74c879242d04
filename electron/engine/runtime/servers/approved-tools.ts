import { isDeepStrictEqual } from "node:util";
import { Refusal } from "../../../../shared/failure.ts";
import type { Asker } from "../../../../shared/runtime.ts";
import { withLock } from "../../base/files/lock.ts";
import { writeState } from "../../base/files/write-state.ts";
import { appendToJournal } from "../../state/journal/journal.ts";
import type { Approved, Server } from "../../trust/approved.ts";
import {
  approvedToolsKey,
  approvedToolsPath,
  type Pins,
  readApprovedTools,
  TOOLS_VERSION,
} from "../../trust/approved-tools.ts";
import type { ApprovedToolsFile } from "../../trust/approved-tools-schema.ts";
import { type Listing, listHash, uniquelyNamed } from "./compare.ts";
import { aboutServer, serverLabel } from "./supervisor.ts";

/** The journal goes first, so that no approval exists without its record. */
function changePins(
  server: Server,
  record: { action: string; hash?: string; tool?: string },
  change: (before: Pins | undefined) => Pins | undefined,
): Promise<void> {
  return withLock(server.sealed.workspace.home, async ({ assertHeld }) => {
    // Refuses a file that cannot be read, which must not be replaced.
    const pins = change(readApprovedTools(server));
    if (pins === undefined) {
      return;
    }
    assertHeld();
    const key = approvedToolsKey(server);
    const detail = { extension: key.extension, boundary: `mcp:${key.server}`, ...record };
    appendToJournal(server.sealed.workspace, [{ kind: "tools-pinned", detail }]);
    const file: ApprovedToolsFile = { ...key, ...pins, version: TOOLS_VERSION };
    await writeState(approvedToolsPath(server), file);
  });
}

function pinsOf({ tools, texts }: Listing): Pins {
  return { tools: uniquelyNamed(tools), texts: uniquelyNamed(texts) };
}

/** Sealed code was approved together with what it first shows. Other code was not. */
export async function approveFirstList(server: Approved<Server>, listing: Listing): Promise<void> {
  if (server.codeIsSealed && readApprovedTools(server) === undefined) {
    const record = { hash: listHash(listing), action: "first-start" };
    await changePins(server, record, (before) => (before ? undefined : pinsOf(listing)));
  }
}

/** An "always" was said to one definition, and ends with it. */
function stillAlways({ always = [], tools }: Pins, listing: Listing): string[] {
  const named = (name: string) => (tool: { name: string }) => tool.name === name;
  return always.filter((name) =>
    isDeepStrictEqual(tools.find(named(name)), listing.tools.find(named(name))),
  );
}

/**
 * Approves the list that the server has now, provided that it is the one with this hash. Choosing
 * who asks also takes back every "always".
 */
export async function approveTools(
  server: Approved<Server>,
  connection: { listing(): Promise<Listing> },
  hash: string,
  asks?: Asker,
): Promise<void> {
  const listing = await connection.listing();
  if (listHash(listing) !== hash) {
    const refusal = new Refusal(
      "boundary-mismatch",
      `The tools of the ${serverLabel(server)} are not the ones that you reviewed.`,
      "Review its tools again, and approve the hash that is shown.",
    );
    throw aboutServer(server, refusal);
  }
  await changePins(server, { hash, action: asks ? `${asks}-asks` : "approve" }, (before) => ({
    ...pinsOf(listing),
    asks: asks ?? before?.asks,
    always: asks === undefined && before !== undefined ? stillAlways(before, listing) : [],
  }));
}

export function allowAlways(server: Approved<Server>, tool: string): Promise<void> {
  return changePins(
    server,
    { action: "always", tool },
    (before) => before && { ...before, always: [...new Set([...(before.always ?? []), tool])] },
  );
}
