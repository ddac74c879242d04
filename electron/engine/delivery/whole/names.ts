import { basename, join } from "node:path";
import type { AgentId } from "../../../../shared/delivery.ts";
import type { ExtensionKind } from "../../../../shared/extension.ts";
import { pluginsFolder } from "../../agents/claude-plugins.ts";
import { runsPlugins, WHOLE_AGENT } from "../../agents/hooking.ts";
import { ADAPTERS } from "../../agents/table.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import type { Workspace } from "../../base/workspace.ts";

/** Takes an `Extension`, or a record's kind with its approval's `bundle`. */
export function getsWhole(
  agent: AgentId,
  { kind, bundle }: { kind: ExtensionKind; bundle?: unknown },
): boolean {
  return runsPlugins(agent) && kind === "plugin" && bundle === undefined;
}

/** Claude Code knows one folder for each name, across all projects. */
export function marketplaceName({ stateFolder }: Workspace): string {
  return `plugseal-${basename(stateFolder).slice(0, 12)}`;
}

export function marketplaceFolder({ stateFolder }: Workspace): string {
  return join(stateFolder, "marketplace");
}

/** A plugin's name in the marketplace, which takes only ASCII. Its parts go by the manifest's. */
export function entryName(id: string): string {
  const plain = id.replace(/[^\w.-]/g, "");
  return plain === id ? id : `p${sha256(id).slice(0, 8)}${plain}`;
}

/** As `enabledPlugins` and `pluginConfigs` name it. */
export function pluginKey(workspace: Workspace, id: string): string {
  return `${entryName(id)}@${marketplaceName(workspace)}`;
}

/** The folder that Claude Code gives the plugin as `CLAUDE_PLUGIN_DATA`. */
export function pluginDataFolder(
  workspace: Workspace,
  id: string,
  userFolder: string = ADAPTERS[WHOLE_AGENT].userFolder(),
): string {
  return join(pluginsFolder(userFolder), "data", pluginKey(workspace, id).replace(/[^\w-]/g, "-"));
}
