import type { AgentId, Omission } from "../../../shared/delivery.ts";
import type { Places } from "../agents/adapter.ts";
import { REGISTERED_SECONDS } from "../agents/events.ts";
import { ADAPTERS } from "../agents/table.ts";
import { GATEWAY } from "../agents/tool-names.ts";
import { type ConfigEntry, inspectEntry } from "../base/config/entry.ts";
import { readConfig } from "../base/config/file.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import type { Workspace } from "../base/workspace.ts";
import { readDeliveries } from "../state/deliveries.ts";
import type { Link, Offer, OwnedEntry } from "../state/deliveries-schema.ts";
import { servedHookApprovals } from "../trust/hook-approvals.ts";
import { eventsFor } from "../trust/hook-terms.ts";
import { shownPath } from "./destinations.ts";
import { launcherCommand, launcherPath } from "./launcher.ts";
import type { Survey } from "./survey.ts";

export interface WantedEntry extends Pick<OwnedEntry, "kind" | "name"> {
  agents: AgentId[];
  entry: ConfigEntry;
}

interface HookRegistration {
  event: string;
  /** An item of the agent's `hooks.<event>` array. */
  group: object;
}

const SETTING = "developer_instructions";
const NAME = "instructions";

function gatewayEntry(workspace: Workspace, agent: AgentId, places: Places): WantedEntry {
  const { file, type, key } = places.gateway;
  // Personal's serves whichever project the agent was started in.
  const args = workspace.personal ? ["serve"] : ["serve", "-C", workspace.root];
  const value = ADAPTERS[agent].serverEntry(launcherPath(workspace.home), args);
  const path = [...key, GATEWAY];
  return {
    kind: "gateway",
    name: path.join("."),
    agents: [agent],
    entry: { file, type, path, value },
  };
}

/**
 * One entry for each event that is needed. It has no matcher and names no hook, because Codex
 * skips an entry that has changed until the user trusts it again.
 */
export function hookRegistrations(
  workspace: Workspace,
  agent: AgentId,
  { startCheck }: { startCheck: boolean },
): HookRegistration[] {
  const needed = new Set(servedHookApprovals(workspace).flatMap(eventsFor));
  // Plugseal's own guard over its approving commands.
  needed.add("PreToolUse");
  if (startCheck) {
    needed.add("SessionStart");
  }
  const scope = workspace.personal ? ["--global"] : ["-C", workspace.root];
  return (ADAPTERS[agent].hooks?.events ?? [])
    .filter((event) => needed.has(event))
    .map((event) => {
      const check = startCheck && event === "SessionStart" ? ["--start-check"] : [];
      const args = ["hook", "--agent", agent, "--event", event, ...scope, ...check];
      const command = launcherCommand(workspace.home, args);
      const hook = { type: "command", command, timeout: REGISTERED_SECONDS };
      return { event, group: { hooks: [hook] } };
    });
}

export function hookEntries(workspace: Workspace, link: Link): WantedEntry[] {
  const { agent, userFolder } = link;
  const file = ADAPTERS[agent].places(workspace, userFolder).hooks;
  if (file === undefined) {
    return [];
  }
  return hookRegistrations(workspace, agent, link).map(({ event, group }) => ({
    kind: "hook",
    name: `hooks.${event}`,
    agents: [agent],
    entry: { file, type: "json-item", path: ["hooks", event], value: group },
  }));
}

/** Codex adds its own settings right after this key, so markers around it would take those in. */
function entryOf(file: string, text: string): ConfigEntry {
  return file.endsWith(".toml")
    ? { file, type: "toml-key", path: [SETTING], value: text }
    : { file, type: "text-block", name: NAME, comment: "html", text };
}

function setsItsOwn({ workspace }: Survey, file: string): boolean {
  const { entries } = readDeliveries(workspace);
  const isOurs = entries.some((entry) => entry.file === file && entry.name === NAME);
  return !isOurs && inspectEntry(readConfig(file), entryOf(file, "")) !== "absent";
}

function obstacleTo(
  survey: Survey,
  { agent, userFolder }: Link,
  file: string,
  isTracked: (path: string) => boolean,
): string | undefined {
  const { workspace } = survey;
  const { path, refusal } = survey.destinations.follow(file);
  if (refusal !== undefined) {
    return refusal.message;
  }
  if (isTracked(path)) {
    return `Git may track ${shownPath(workspace, path)}, so they could enter a commit.`;
  }
  // A project's value replaces the user's instead of adding to it.
  const personal = ADAPTERS[agent].places({ ...workspace, personal: true }, userFolder);
  try {
    const holder =
      file.endsWith(".toml") &&
      [path, personal.gateway.file].find((each) => setsItsOwn(survey, each));
    return holder
      ? `They would hide the ${SETTING} in ${shownPath(workspace, holder)}.`
      : undefined;
  } catch (error) {
    return expectedFailure(error).message;
  }
}

/** For an agent with no folder of rules: all instructions as one entry, or why there is none. */
function instructionsEntry(
  survey: Survey,
  link: Link,
  offers: Offer[],
  isTracked: (path: string) => boolean,
): { wanted?: WantedEntry; obstacle?: string } {
  const agents: AgentId[] = [link.agent];
  const file = survey.places.get(link.agent)?.instructions;
  const settings = offers
    .flatMap((offer) => offer.settings)
    .filter(({ agent }) => agent === link.agent);
  if (file === undefined || settings.length === 0) {
    return {};
  }
  const obstacle = obstacleTo(survey, link, file, isTracked);
  if (obstacle !== undefined) {
    return { obstacle: `${obstacle} The gateway still carries them.` };
  }
  const entry = entryOf(file, settings.map(({ text }) => text).join("\n\n"));
  return { wanted: { kind: "instructions", name: NAME, agents, entry } };
}

/** All that the linked agents' config files should have, and the instructions that cannot go there. */
export function wantedEntries(
  survey: Survey,
  offers: Offer[],
  isTracked: (path: string) => boolean,
): { wanted: WantedEntry[]; omissions: Omission[] } {
  const { workspace, links, places } = survey;
  const wanted = [...places].map(([agent, its]) => gatewayEntry(workspace, agent, its));
  const omissions: Omission[] = [];
  for (const link of links) {
    const instructions = instructionsEntry(survey, link, offers, isTracked);
    wanted.push(
      ...hookEntries(workspace, link),
      ...(instructions.wanted ? [instructions.wanted] : []),
    );
    for (const { extension, settings } of offers) {
      if (instructions.obstacle && settings.some(({ agent }) => agent === link.agent)) {
        omissions.push({
          extension,
          agents: [link.agent],
          part: "The text of its instructions",
          reason: instructions.obstacle,
        });
      }
    }
  }
  return { wanted, omissions };
}
