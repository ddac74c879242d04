import { agentName } from "../../../shared/agent-names.ts";
import type { AgentId } from "../../../shared/delivery.ts";
import type { HookSwitch } from "../agents/adapter.ts";
import { readSettings } from "../agents/settings.ts";
import { ADAPTERS } from "../agents/table.ts";
import { valueAt } from "../base/config/values.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Link } from "../state/deliveries-schema.ts";
import { shownPath } from "./destinations.ts";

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

export function cautionsFor(workspace: Workspace, links: Link[]): Caution[] {
  return links.flatMap((link) => hooksSwitchedOff(workspace, link) ?? []);
}
