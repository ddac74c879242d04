import type { AgentId, Omission } from "../../../shared/delivery.ts";
import type { Places } from "../agents/adapter.ts";
import { ADAPTERS } from "../agents/table.ts";
import { GATEWAY } from "../agents/tool-names.ts";
import { type ConfigEntry, inspectEntry } from "../base/config/entry.ts";
import { readConfig } from "../base/config/file.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import { personalWorkspace, type Workspace } from "../base/workspace.ts";
import { readDeliveries } from "../state/deliveries.ts";
import type { Link, Offer } from "../state/deliveries-schema.ts";
import { readLedger } from "../state/ledger.ts";
import { shownPath } from "./destinations.ts";
import { handedTo } from "./handed.ts";
import { hookEntries } from "./hook-entries.ts";
import { launcherPath } from "./launcher.ts";
import type { WantedEntry } from "./plan-entries.ts";
import { innerTable } from "./server-tables.ts";
import type { Survey } from "./survey.ts";

const SETTING = "developer_instructions";
const NAME = "instructions";

/**
 * An agent waits for its servers as it starts, so one that runs all of a project's extensions itself
 * goes without the gateway. With nothing enabled it stays, to offer the first one at once.
 */
function needsGateway(survey: Survey, agent: AgentId, offers: Offer[]): boolean {
  const parts = offers.flatMap((offer) => handedTo(survey, offer, agent));
  const isAllWhole = parts.length > 0 && parts.every(({ route }) => route === "plugin");
  return (
    !isAllWhole ||
    survey.workspace.personal ||
    [...readLedger(personalWorkspace()).records.values()].some(({ enabled }) => enabled)
  );
}

function gatewayEntry(workspace: Workspace, agent: AgentId, places: Places): WantedEntry {
  const { file, type, key } = innerTable(places.gateway) ?? places.gateway;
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

export function gatewayEntries(survey: Survey, offers: Offer[]): WantedEntry[] {
  return [...survey.places]
    .filter(([agent]) => needsGateway(survey, agent, offers))
    .map(([agent, places]) => gatewayEntry(survey.workspace, agent, places));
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
  const { workspace, links } = survey;
  const wanted = gatewayEntries(survey, offers);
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
