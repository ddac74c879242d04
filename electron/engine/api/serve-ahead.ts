import { expectedFailure } from "../base/files/system-error.ts";
import { servedIn, type Workspace } from "../base/workspace.ts";
import type { Relayed } from "../runtime/gateway/relay.ts";
import { ledgerKey, readLedger } from "../state/ledger.ts";
import type { SealedPackages } from "../state/ledger-schema.ts";

/** Only a guess at what will start. The start itself checks the approval. */
function likelyPackages(workspace: Workspace, { id, server }: Relayed): SealedPackages | undefined {
  try {
    return servedIn(workspace)
      .map((each) => readLedger(each).records.get(ledgerKey({ kind: "plugin", id })))
      .find((record) => record?.enabled)
      ?.boundaries.find((boundary) => boundary.id === `mcp:${server}`)?.packages;
  } catch (error) {
    expectedFailure(error);
    return undefined;
  }
}

/** Hashing a server's packages takes about as long as loading a relay, so the two share that time. */
export async function prepareRelay(workspace: Workspace, relayed: Relayed): Promise<void> {
  const packages = likelyPackages(workspace, relayed);
  if (packages !== undefined) {
    const { hashAhead } = await import("../state/hash-ahead.ts");
    hashAhead(workspace.home, packages);
  }
}
