import type { McpTransport } from "../../../../shared/extension.ts";
import type { Refusal } from "../../../../shared/failure.ts";
import { createSnapshot } from "../../base/snapshot/snapshot.ts";
import { isPlugsealVariable, steersLoader } from "../../formats/environment.ts";
import { pluginId } from "../../formats/id.ts";
import { openPackage, type Package } from "../../formats/package.ts";
import { snapshotTree } from "../../sources/snapshot-tree.ts";
import { serversOf } from "../../trust/approved.ts";
import { cannotAdopt } from "./definition.ts";
import { REFERENCE } from "./references.ts";
import type { Extraction } from "./secrets.ts";
import { mapTexts } from "./transport-texts.ts";

/** The smallest Claude plugin that holds one server. The same entry gives the same digest. */
export function serverPlugin(name: string, transport: McpTransport): Promise<Package> {
  const id = pluginId(name);
  const documents = {
    ".claude-plugin/plugin.json": { name: id, description: `The MCP server ${name}.` },
    ".mcp.json": { mcpServers: { [name]: transport } },
  };
  const files = Object.entries(documents).map(([path, value]) => ({
    path,
    bytes: Buffer.from(`${JSON.stringify(value, null, 2)}\n`),
    executable: false,
  }));
  return openPackage(snapshotTree(id, createSnapshot(files)), { kind: "plugin" });
}

function secretInCommandLine(field: string): Refusal {
  return cannotAdopt(
    `A secret is in its command line (${field}), which every user of this computer can read.`,
    "Pass the secret in an environment variable instead, and then adopt it.",
  );
}

/** Why the plugin would not run the server as the agent did. */
export function pluginObstacles(plugin: Package, { spots, values }: Extraction): Refusal[] {
  const obstacles = spots
    .filter(({ place }) => place === "command-line")
    .map(({ field }) => secretInCommandLine(field));
  const [server] = serversOf(plugin);
  if (server === undefined) {
    const reasons = plugin.extension.omissions.map(({ reason }) => reason).join(" ");
    return [...obstacles, cannotAdopt(reasons, "Change its entry, or leave it where it is.")];
  }
  const secret = server.credentials.filter((each) => each.secret).map(({ name }) => name);
  const secretNames = new Set([...secret, ...values.keys()]);
  mapTexts(server.transport, (text, { place, field }) => {
    for (const [, name = ""] of text.matchAll(REFERENCE)) {
      if (steersLoader(name) || isPlugsealVariable(name)) {
        const why = `Its ${field} refers to ${name}, which Plugseal never fills in.`;
        obstacles.push(cannotAdopt(why, "Write out the value that it stands for."));
      } else if (place === "command-line" && secretNames.has(name.replaceAll("-", "_"))) {
        obstacles.push(secretInCommandLine(field));
      }
    }
    return text;
  });
  return obstacles;
}
