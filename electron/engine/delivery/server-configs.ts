import type { AgentId } from "../../../shared/delivery.ts";
import { isObject } from "../../../shared/json-object.ts";
import type { McpConfig } from "../agents/adapter.ts";
import { ADAPTERS } from "../agents/table.ts";
import { inspectEntry } from "../base/config/entry.ts";
import { readConfig } from "../base/config/file.ts";
import { readJson } from "../base/config/json-entry.ts";
import { readToml } from "../base/config/toml-edit.ts";
import { realTarget } from "../base/files/real-target.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import { servedIn, type Workspace } from "../base/workspace.ts";
import { readDeliveries } from "../state/deliveries.ts";
import type { Deliveries, OwnedEntry } from "../state/deliveries-schema.ts";

/** A server in one of an agent's configs. */
export interface ConfiguredServer {
  name: string;
  file: string;
  personal: boolean;
  /** Set for an entry that Plugseal wrote for a relay. */
  relay?: OwnedEntry["relay"];
  /** Whether it is still as it was written. */
  isIntact: boolean;
  definition: unknown;
}

function serversIn(
  { file, type, key: path }: McpConfig,
  personal: boolean,
  entries: OwnedEntry[],
): ConfiguredServer[] {
  const text = readConfig(file);
  const body = text?.replace(/^\ufeff/, "") ?? "";
  const table =
    type === "json-key" ? readJson(body, { file, type, path }) : readToml(body, { file, path });
  const real = realTarget(file) ?? file;
  return Object.entries(isObject(table) ? table : {}).map(([name, definition]) => {
    const own = entries.filter(
      (entry) => entry.file === real && entry.name === [...path, name].join("."),
    );
    const isIntact = own.some(
      ({ receipt }) => inspectEntry(text, receipt.entry, receipt) === "ours",
    );
    return { name, file, personal, relay: own[0]?.relay, isIntact, definition };
  });
}

/** What the agent finds in these workspaces. It gets nothing from a file that cannot be read. */
export function configuredServers(
  agent: AgentId,
  scopes: Map<Workspace, Deliveries>,
  others: OwnedEntry[] = [],
): ConfiguredServer[] {
  const links = [...scopes.values()].flatMap((state) => state.links);
  const userFolder = links.find((link) => link.agent === agent)?.userFolder;
  // A project whose config git tracks has its entries in the user's.
  const entries = [...[...scopes.values()].flatMap((state) => state.entries), ...others];
  return [...scopes.keys()].flatMap((workspace) =>
    ADAPTERS[agent].places(workspace, userFolder).mcpConfigs.flatMap((config) => {
      try {
        return serversIn(config, workspace.personal, entries);
      } catch (error) {
        expectedFailure(error);
        return [];
      }
    }),
  );
}

/** A project's own, and then Personal's. */
export function deliveriesAround(workspace: Workspace): Map<Workspace, Deliveries> {
  return new Map(servedIn(workspace).map((each) => [each, readDeliveries(each)]));
}
