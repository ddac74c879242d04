import { AGENT_IDS, type AgentId } from "../../../../shared/delivery.ts";
import type { Refusal } from "../../../../shared/failure.ts";
import type { Unreadable } from "../../../../shared/inventory.ts";
import { isObject } from "../../../../shared/json-object.ts";
import type { McpConfig } from "../../agents/adapter.ts";
import { ADAPTERS } from "../../agents/table.ts";
import { readConfig } from "../../base/config/file.ts";
import { invalidConfig } from "../../base/config/invalid.ts";
import { readJson } from "../../base/config/json-entry.ts";
import { readToml } from "../../base/config/toml-edit.ts";
import { isInside } from "../../base/files/inside.ts";
import { realTarget } from "../../base/files/real-target.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import { readDeliveries } from "../../state/deliveries.ts";
import { Destinations, shownPath } from "../destinations.ts";
import { heldElsewhere } from "../holders.ts";
import { innerTable, isSetting } from "../server-tables.ts";
import type { EntryPlace, Holder } from "./original.ts";

type ConfigHolder = Holder & EntryPlace;

export interface ServerEntry {
  name: string;
  holder: ConfigHolder;
  /** The agent whose way of writing it follows. */
  dialect: AgentId;
  value: unknown;
  /** Why its file must not be written to. */
  refusal?: Refusal;
}

type Table = Pick<ServerEntry, "holder" | "dialect" | "refusal"> & Pick<McpConfig, "settings">;

/** Each table of servers, with the agents that read it. */
function serverTables(workspace: Workspace): Table[] {
  const destinations = new Destinations(workspace);
  const tables = new Map<string, Table>();
  for (const agent of AGENT_IDS) {
    const { mcpConfigs } = ADAPTERS[agent].places(workspace);
    const configs = mcpConfigs.flatMap((config) => [config, innerTable(config) ?? []].flat());
    for (const { file, type, key, settings } of configs) {
      const path = realTarget(file) ?? file;
      // A file outside the workspace is the user's own, and cannot have come with a clone.
      const refusal = isInside(workspace.root, file)
        ? destinations.follow(file).refusal
        : undefined;
      const identity = JSON.stringify([path, key]);
      const table: Table = tables.get(identity) ?? {
        holder: { type, path, key, text: "", agents: [] },
        dialect: agent,
        refusal,
        settings,
      };
      table.holder.agents.push(agent);
      tables.set(identity, table);
    }
  }
  return [...tables.values()];
}

/** As plain JSON, which TOML's dates and long integers are not. */
function readTable({ type, path: file, key: path, text: saved }: ConfigHolder): unknown {
  const text = saved.replace(/^\ufeff/, "");
  const table =
    type === "json-key" ? readJson(text, { file, type, path }) : readToml(text, { file, path });
  const plain = (_key: string, value: unknown): unknown =>
    typeof value === "bigint" ? String(value) : value;
  return JSON.parse(JSON.stringify(table ?? {}, plain));
}

function entriesOf(holder: ConfigHolder): [string, unknown][] {
  const { path: file, key: path } = holder;
  const table = readTable(holder);
  if (!isObject(table)) {
    const message = `${path.join(".")} does not list servers by name.`;
    throw invalidConfig(file, message, "Give each server a key of its own there.");
  }
  return Object.entries(table);
}

function ownedEntries(workspace: Workspace): Set<string> {
  const entries = [...readDeliveries(workspace).entries, ...heldElsewhere(workspace)];
  const places = entries.flatMap(({ file, receipt: { entry } }) =>
    entry.type === "text-block" ? [] : [JSON.stringify([file, entry.path])],
  );
  return new Set(places);
}

/** Every server in the agents' configs that Plugseal did not put there. */
export function findServerEntries(workspace: Workspace, unreadable: Unreadable[]): ServerEntry[] {
  const owned = ownedEntries(workspace);
  const found = serverTables(workspace).flatMap(({ settings, ...table }): ServerEntry[] => {
    const { path, key, agents } = table.holder;
    try {
      const holder = { ...table.holder, text: readConfig(path) ?? "" };
      return entriesOf(holder)
        .filter(([name, value]) => !isSetting({ settings }, name, value))
        .map(([name, value]) => {
          return { ...table, name, value, holder: { ...holder, key: [...key, name] } };
        });
    } catch (error) {
      unreadable.push({ path: shownPath(workspace, path), agents, error: expectedFailure(error) });
      return [];
    }
  });
  return found.filter(({ holder }) => !owned.has(JSON.stringify([holder.path, holder.key])));
}
