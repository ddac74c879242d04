import { realpathSync } from "node:fs";
import { agentName } from "../../../shared/agent-names.ts";
import type { AgentId } from "../../../shared/delivery.ts";
import type { HookSwitch } from "../agents/adapter.ts";
import { readSettings, textAt } from "../agents/settings.ts";
import { ADAPTERS } from "../agents/table.ts";
import { valueAt } from "../base/config/values.ts";
import type { Workspace } from "../base/workspace.ts";
import { readDeliveries } from "../state/deliveries.ts";
import type { Link } from "../state/deliveries-schema.ts";
import { shownPath } from "./destinations.ts";
import { launcherPath } from "./launcher.ts";

/** Something in an agent's own files that defeats delivery, and that Plugseal may not change. */
export interface Caution {
  file: string;
  /** Set when it switches off the hooks of this agent. */
  agent?: AgentId;
  message: string;
  hint: string;
}

interface Setting {
  file: string;
  name: string;
  value: unknown;
}

function decidingSetting({ files, names }: HookSwitch): Setting | undefined {
  return files
    .flatMap((file) => {
      const settings = readSettings(file).value;
      return names.map((name) => ({ file, name, value: valueAt(settings, name.split(".")) }));
    })
    .find(({ value }) => value !== undefined);
}

/** Why the agent runs none of Plugseal's hooks, if that is so. */
export function hooksSwitchedOff(
  workspace: Workspace,
  { agent, userFolder }: Link,
): Caution | undefined {
  const { places } = ADAPTERS[agent];
  for (const hookSwitch of places(workspace, userFolder).hookSwitches ?? []) {
    const setting = decidingSetting(hookSwitch);
    if (setting?.value === hookSwitch.off) {
      const file = shownPath(workspace, setting.file);
      const message = `${file} sets ${setting.name} to ${hookSwitch.off}, so no hook or guard of Plugseal runs in ${agentName(agent)}.`;
      const hint = "Remove that setting, or ask your administrator if the file is theirs.";
      return { file, agent, message, hint };
    }
  }
  return undefined;
}

/** Ownership is kept by the project's path, so moving or copying the project leaves these behind. */
function strayEntries(workspace: Workspace): Caution[] {
  const launcher = JSON.stringify(launcherPath(workspace.home)).slice(1, -1);
  const owned = new Set(readDeliveries(workspace).entries.map(({ file }) => file));
  const files = Object.values(ADAPTERS).map(({ places }) => places(workspace).gateway.file);
  return [...new Set(workspace.personal ? [] : files)]
    .filter((path) => textAt(path).includes(launcher) && !owned.has(realpathSync.native(path)))
    .map((path) => shownPath(workspace, path))
    .map((file) => ({
      file,
      message: `${file} has a Plugseal entry that was written for another folder, as after moving a linked project.`,
      hint: "Move the project back and unlink first. Or delete the entries that start Plugseal, and the delivered skills, then link again.",
    }));
}

export function cautionsFor(workspace: Workspace, links: Link[]): Caution[] {
  return [
    ...links.flatMap((link) => hooksSwitchedOff(workspace, link) ?? []),
    ...strayEntries(workspace),
  ];
}
