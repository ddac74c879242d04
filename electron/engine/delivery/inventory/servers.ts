import { isDeepStrictEqual } from "node:util";
import type { AgentId } from "../../../../shared/delivery.ts";
import type { McpTransport } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import type { PlainSecret, Unreadable } from "../../../../shared/inventory.ts";
import { isObject } from "../../../../shared/json-object.ts";
import { GATEWAY } from "../../agents/tool-names.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import { createSnapshot } from "../../base/snapshot/snapshot.ts";
import type { Workspace } from "../../base/workspace.ts";
import { isPlugsealVariable, steersLoader } from "../../formats/environment.ts";
import { hostOf } from "../../formats/mcp-transport.ts";
import { openPackage, type Package } from "../../formats/package.ts";
import { exposedSecret } from "../../formats/secret-arguments.ts";
import { snapshotTree } from "../../sources/snapshot-tree.ts";
import { serversOf } from "../../trust/approved.ts";
import { jsonFile } from "../native/package.ts";
import { adoptedManifest } from "../server-forms.ts";
import { toolRulesIn } from "../tool-rules.ts";
import { cannotAdopt, readDefinition } from "./definition.ts";
import { mergeCopies, type Original, unreadOriginal, type Wanted } from "./original.ts";
import { REFERENCE, reference } from "./references.ts";
import { type Extraction, extractSecrets } from "./secrets.ts";
import { findServerEntries, type ServerEntry } from "./server-entries.ts";
import { signInOf } from "./sign-in.ts";
import { mapTexts, type Spot } from "./transport-texts.ts";

const MAX_ENTRY_KIB = 64;
/** Copilot writes this in every entry, and it is the same as no rule. */
const ALL_TOOLS = ["tools", ["*"]];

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

/** The smallest Claude plugin that holds one server. The same entry gives the same digest. */
function serverPlugin(name: string, entry: object): Promise<Package> {
  const manifest = adoptedManifest(name);
  const files = [
    jsonFile(".claude-plugin/plugin.json", manifest),
    jsonFile(".mcp.json", { mcpServers: { [name]: entry } }),
  ];
  return openPackage(snapshotTree(manifest.name, createSnapshot(files)), { kind: "plugin" });
}

const TAKES_CODE = /^(?:-[a-z]*[ce]|--eval|--call|-Command)$/i;

/** Why the plugin would not run the server as the agent did. */
function pluginObstacles(plugin: Package, { values }: Extraction): Refusal[] {
  const [server] = serversOf(plugin);
  if (server === undefined) {
    const reasons = plugin.extension.omissions.map(({ reason }) => reason).join(" ");
    return [cannotAdopt(reasons, "Change its entry, or leave it where it is.")];
  }
  const obstacles: Refusal[] = [];
  const shown = server.credentials.filter((each) => !each.secret).map(({ name }) => name);
  mapTexts(server.transport, (text, { place, field, name: flag }) => {
    for (const [, name = ""] of text.matchAll(REFERENCE)) {
      // A script would go into the vault whole, where no review shows it.
      const isScript = TAKES_CODE.test(flag) && /[\s(]/.test(values.get(name) ?? "");
      if (steersLoader(name) || isPlugsealVariable(name)) {
        const why = `Its ${field} refers to ${name}, which Plugseal never fills in.`;
        obstacles.push(cannotAdopt(why, "Write out the value that it stands for."));
      } else if (
        place === "command-line" &&
        values.has(name) &&
        (isScript || shown.includes(name))
      ) {
        const why = `A secret in its command line (${field}) cannot be set apart.`;
        obstacles.push(
          cannotAdopt(
            why,
            `Write ${reference("API_TOKEN")} in its place, and fill that in afterwards.`,
          ),
        );
      }
    }
    return text;
  });
  if (exposedSecret(server) !== undefined) {
    obstacles.push(
      cannotAdopt(
        "A secret is in its command line, which every user of this computer can read.",
        "Pass it in an environment variable instead, or leave it out if the server works without it.",
      ),
    );
  }
  return obstacles;
}

interface PackagedEntry extends Extraction {
  name: string;
  content: Package;
  dropped: string[];
  /** Why it would not work as a plugin. */
  obstacle: Refusal | undefined;
}

/** An entry as a plugin, and the secrets that it held. `nameOf` sees none of them. */
export async function packageEntry(
  workspace: Workspace,
  dialect: AgentId,
  value: unknown,
  nameOf: (transport: McpTransport) => string,
): Promise<PackagedEntry> {
  const { transport, dropped, obstacles } = readDefinition(workspace, dialect, value);
  const extraction = extractSecrets(transport);
  const name = nameOf(extraction.transport);
  const signIn = signInOf(transport.type !== "stdio" && isObject(value) ? value : {});
  const content = await serverPlugin(name, { ...extraction.transport, ...signIn.fields });
  if (name === GATEWAY) {
    const hint = "Link the agent in place of this entry, or give the server another name.";
    obstacles.push(cannotAdopt("It has the name of Plugseal's own gateway.", hint));
  }
  const obstacle = obstacles[0] ?? pluginObstacles(content, extraction)[0];
  const values = new Map([...extraction.values, ...signIn.secrets]);
  return {
    ...extraction,
    values,
    name,
    content,
    dropped: [...dropped, ...signIn.dropped],
    obstacle,
  };
}

async function readServer(workspace: Workspace, entry: ServerEntry): Promise<Original> {
  const { name, dialect, value, refusal } = entry;
  const given = Object.entries(toolRulesIn(value, entry.holder.agents));
  const toolRules = Object.fromEntries(given.filter((rule) => !isDeepStrictEqual(rule, ALL_TOOLS)));
  const holder = Object.keys(toolRules).length > 0 ? { ...entry.holder, toolRules } : entry.holder;
  const original = unreadOriginal("server", name, [holder]);
  try {
    original.stamp = stampOfEntry(value);
    const packaged = await packageEntry(workspace, dialect, value, () => name);
    const { transport, spots, content, values, dropped, obstacle } = packaged;
    return {
      ...original,
      description: summaryOf(transport),
      secrets: spots.map(warningFor),
      content,
      values,
      dropped: dropped.filter((field) => !Object.hasOwn(toolRules, field)),
      error: (refusal ?? obstacle)?.toFailure(),
    };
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
