import type { McpTransport } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import type { PlainSecret, Unreadable } from "../../../../shared/inventory.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import type { Workspace } from "../../base/workspace.ts";
import { hostOf } from "../../formats/mcp-transport.ts";
import { cannotAdopt, readDefinition } from "./definition.ts";
import { mergeCopies, type Original, type Wanted } from "./original.ts";
import { extractSecrets } from "./secrets.ts";
import { findServerEntries, type ServerEntry } from "./server-entries.ts";
import { pluginObstacles, serverPlugin } from "./server-plugin.ts";
import type { Spot } from "./transport-texts.ts";

const GATEWAY = "plugseal";
const MAX_ENTRY_KIB = 64;

function stampOfEntry(value: unknown): string {
  const json = JSON.stringify(value);
  if (Buffer.byteLength(json) > MAX_ENTRY_KIB * 1024) {
    const message = `Its entry is past the limit of ${MAX_ENTRY_KIB} KiB.`;
    throw new Refusal("limit-exceeded", message, "Move the long values into files.");
  }
  return sha256(json);
}

function warningFor({ place, field }: Spot): PlainSecret {
  const exposure =
    place === "command-line"
      ? ", and every user of this computer can read it while the server runs"
      : "";
  return { field, message: `${field} holds a secret in plain text${exposure}.` };
}

function summaryOf(transport: McpTransport): string {
  return transport.type === "stdio"
    ? `Starts ${transport.command}`
    : `Connects to ${hostOf(transport.url) ?? "an address that a variable decides"}`;
}

async function readServer(workspace: Workspace, entry: ServerEntry): Promise<Original> {
  const { name, holder, dialect, value, refusal } = entry;
  const original: Original = {
    kind: "server",
    name,
    description: "",
    holders: [holder],
    stamp: "",
    secrets: [],
    values: new Map(),
    dropped: [],
  };
  try {
    original.stamp = stampOfEntry(value);
    const { transport, dropped, obstacles } = readDefinition(workspace, dialect, value);
    const extraction = extractSecrets(transport);
    original.description = summaryOf(extraction.transport);
    original.secrets = extraction.spots.map(warningFor);
    const content = await serverPlugin(name, extraction.transport);
    if (name === GATEWAY) {
      const hint = "Delete the entry and link the agent, or give the server another name.";
      obstacles.push(cannotAdopt("It has the name of Plugseal's own gateway.", hint));
    }
    const obstacle = refusal ?? obstacles[0] ?? pluginObstacles(content, extraction)[0];
    const { values } = extraction;
    return { ...original, content, values, dropped, error: obstacle?.toFailure() };
  } catch (error) {
    return { ...original, error: expectedFailure(error) };
  }
}

export async function readServers(
  workspace: Workspace,
  wanted: Wanted,
  unreadable: Unreadable[],
): Promise<Original[]> {
  const originals: Original[] = [];
  for (const entry of findServerEntries(workspace, unreadable)) {
    if (wanted(entry.name)) {
      originals.push(await readServer(workspace, entry));
    }
  }
  return mergeCopies(originals);
}
