import { expectedFailure } from "../base/files/system-error.ts";
import { servedIn, type Workspace } from "../base/workspace.ts";
import type { Relayed, RelayedServer } from "../runtime/gateway/relayed-server.ts";
import type { RuntimeOptions } from "../runtime/runtime.ts";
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

/**
 * A server's sealed packages are hashed on another thread while the runtime loads. It then starts
 * while the rest of the relay loads.
 */
export async function prepareRelay(
  workspace: Workspace,
  names: Relayed,
  flags: RuntimeOptions["flags"],
  log: (line: string) => void,
): Promise<RelayedServer> {
  const packages = likelyPackages(workspace, names);
  if (packages !== undefined) {
    const { hashAhead } = await import("../state/hash-ahead.ts");
    void hashAhead(workspace.home, packages);
  }
  const { RelayedServer } = await import("../runtime/gateway/relayed-server.ts");
  const relayed = new RelayedServer(workspace, names, flags, log);
  if (packages !== undefined) {
    await relayed.launch();
  }
  return relayed;
}
