import { type AgentId, type AgentStatus, agentsOf } from "../../../shared/delivery.ts";
import { Refusal } from "../../../shared/failure.ts";
import type { Adoption, LeftAlone } from "../../../shared/inventory.ts";
import { isInside } from "../base/files/inside.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import { findRepository } from "../base/git-repository.ts";
import { sha256 } from "../base/snapshot/hash.ts";
import type { Workspace } from "../base/workspace.ts";
import { shownPath } from "../delivery/destinations.ts";
import { trackedIn } from "../delivery/git.ts";
import { adoptionNotes, adoptionSteps, commitNotes } from "../delivery/inventory/account.ts";
import { cannotAdopt } from "../delivery/inventory/definition.ts";
import { findOriginals, onlyOriginal } from "../delivery/inventory/list.ts";
import {
  describeOriginal,
  type Holder,
  type Original,
  placeOf,
} from "../delivery/inventory/original.ts";
import {
  guardsOf,
  lackingValues,
  pluginNotes,
  pluginSteps,
} from "../delivery/inventory/plugin-account.ts";
import { registryOf } from "../delivery/inventory/take-plugin.ts";
import { listAgents } from "../delivery/list-agents.ts";
import type { Package } from "../formats/package.ts";
import { type Ledger, readLedger } from "../state/ledger.ts";
import { findKey } from "../state/vault/key.ts";
import { Occupancy } from "../state/workspace/occupancy.ts";
import { serversOf } from "../trust/approved.ts";
import { type OpenReview, reviewPackage } from "../trust/review.ts";
import { renamed } from "./place.ts";

/** It holds no secret. */
export interface OpenAdoption extends OpenReview {
  /** Where the original lives, and so where it is adopted. */
  workspace: Workspace;
  /** Which of those that were wanted there it is. */
  place: number;
  adoption: Adoption;
  /** Of the original as it was shown. Keep it in the engine: it covers the secrets too. */
  stamp: string;
}

export function stampOf(workspace: Workspace, { stamp, holders }: Original): string {
  return sha256(JSON.stringify([stamp, holders.map((holder) => placeOf(workspace, holder))]));
}

/** Of the agents that share a folder, only those in use get Plugseal's entry in their config. */
function agentsToLink(agents: AgentStatus[], holders: Holder[]): AgentId[] {
  const linked = new Set(agents.filter((each) => each.linked).map(({ id }) => id));
  const detected = new Set(agents.filter((each) => each.detected).map(({ id }) => id));
  const readers = holders.map(({ agents }) => {
    const inUse = agents.filter((id) => linked.has(id) || detected.has(id));
    return { agents: inUse.length > 0 ? inUse : agents.slice(0, 1) };
  });
  return agentsOf(readers).filter((id) => !linked.has(id));
}

/** What adopting changes. Of a plugin that is its switch, and never its folder. */
function changedPath(workspace: Workspace, holder: Holder): string {
  return holder.type === "plugin"
    ? registryOf(holder).switchOf(workspace, holder.plugin.key).file
    : holder.path;
}

function trackedPlaces(workspace: Workspace, holders: Holder[]): string[] {
  const repository = findRepository(workspace.root);
  if (repository === undefined) {
    return [];
  }
  const paths = holders
    .map((holder) => changedPath(workspace, holder))
    .filter((path) => isInside(repository.top, path));
  const isTracked = trackedIn(repository, paths);
  return paths.filter((path) => isTracked?.(path)).map((path) => shownPath(workspace, path));
}

/**
 * In place of a tracked entry, Plugseal's goes among the user's own settings. There a clone's rules
 * would pass for the user's, and would count in other projects.
 */
function refuseTrackedRules(workspace: Workspace, holders: Holder[], tracked: string[]): void {
  for (const holder of holders) {
    const path = shownPath(workspace, holder.path);
    const keys = Object.keys(("toolRules" in holder && holder.toolRules) || {});
    if (keys.length > 0 && tracked.includes(path)) {
      throw cannotAdopt(
        `Its rules about tools (${keys.join(", ")}) would stop applying, because git tracks ${path}.`,
        "Stop tracking that file first. Or take the rules out, and add them to Plugseal's entry afterwards.",
      );
    }
  }
}

function neededFields(workspace: Workspace, content: Package, original: Original): string[] {
  const { kind, values } = original;
  if (kind === "plugin") {
    return lackingValues(workspace, content, original).map(({ field }) => field);
  }
  const fields = serversOf(content).flatMap(({ credentials }) => credentials);
  return fields
    .filter(({ name, required }) => required && !values.has(name))
    .map(({ name }) => name);
}

/** Code that finds no settings often carries on in silence, so no failure would tell of this. */
function confinementNotes({ review }: OpenReview): string[] {
  return review.boundaries.some(({ confinement }) => confinement?.access.confined)
    ? [
        "Its code ran unconfined until now. Confined, it no longer finds the settings, logins or state that it kept in hidden folders of your home. If it needs one, add that path to its access.",
      ]
    : [];
}

/** What the reviews of one workspace share. */
interface Scene {
  workspace: Workspace;
  ledger: Ledger;
  agents: AgentStatus[];
  occupancy: Occupancy;
}

function reviewOriginal(
  scene: Scene,
  original: Original,
  as?: string,
): Omit<OpenAdoption, "place"> {
  const { workspace, ledger, agents, occupancy } = scene;
  const { holders, error, values, dropped } = original;
  if (error !== undefined) {
    throw Refusal.from(error);
  }
  if (original.content === undefined) {
    throw new Error("An original has either content or an error.");
  }
  const content = renamed(original.content, as);
  occupancy.assertRoomFor(content.extension);
  const facts = {
    item: describeOriginal(workspace, original),
    link: agentsToLink(agents, holders),
    vaulted: [...values.keys()],
    needed: neededFields(workspace, content, original),
    guards: original.kind === "plugin" ? guardsOf(content) : [],
    tracked: trackedPlaces(workspace, holders),
  };
  refuseTrackedRules(workspace, holders, facts.tracked);
  const isPlugin = original.kind === "plugin";
  const steps = isPlugin
    ? pluginSteps(workspace, facts, content, original)
    : adoptionSteps(facts, content);
  const notes = isPlugin
    ? pluginNotes(workspace, facts, content, original)
    : [...commitNotes(workspace, facts, content), ...adoptionNotes(facts, content, dropped)];
  const shown = reviewPackage(workspace, ledger, content);
  const adoption = { ...facts, steps, notes: [...confinementNotes(shown), ...notes] };
  return { ...shown, workspace, adoption, stamp: stampOf(workspace, original) };
}

/** Shows what unmanaged items would be installed as, what else would change, and which cannot be. */
export async function reviewAdoptions(
  workspace: Workspace,
  wanted: { id: string; as?: string }[],
): Promise<{ offers: OpenAdoption[]; left: LeftAlone[] }> {
  const ledger = readLedger(workspace);
  const occupancy = new Occupancy(workspace, ledger);
  const scene = { workspace, ledger, occupancy, agents: listAgents(workspace) };
  const found = await findOriginals(
    workspace,
    wanted.map(({ id }) => id),
  );
  const offers: OpenAdoption[] = [];
  const left: LeftAlone[] = [];
  let vault: Promise<unknown> | undefined;
  for (const [place, { id, as }] of wanted.entries()) {
    try {
      const offer = reviewOriginal(scene, onlyOriginal(workspace, id, found.get(id)), as);
      // Among several, one whose secrets have nowhere to go is named before the yes.
      if (wanted.length > 1 && offer.adoption.vaulted.length > 0) {
        vault ??= findKey(workspace.home);
        await vault;
      }
      occupancy.add(offer.current.extension);
      offers.push({ ...offer, place });
    } catch (error) {
      left.push({ id, error: expectedFailure(error) });
    }
  }
  return { offers, left };
}
