import { setImmediate as nextTurn } from "node:timers/promises";
import packageJson from "../../../package.json" with { type: "json" };
import type { AgentId, Blocker } from "../../../shared/delivery.ts";
import type { Failure } from "../../../shared/failure.ts";
import { partName } from "../../../shared/part-names.ts";
import { refKey } from "../../../shared/workspace.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import { sha256 } from "../base/snapshot/hash.ts";
import type { Workspace } from "../base/workspace.ts";
import { CLAUDE_MARKETPLACE } from "../formats/manifests.ts";
import type { CopyKind, Item, Offer } from "../state/deliveries-schema.ts";
import type { Ledger } from "../state/ledger.ts";
import type { Approval } from "../state/ledger-schema.ts";
import { readSealed } from "../state/store.ts";
import { findSlots, type Slot } from "../state/workspace/slots.ts";
import { approvedExtension, assertInService } from "../trust/approved.ts";
import { wasRevoked } from "../trust/blocker.ts";
import { selectionOf } from "../trust/requirements/selection.ts";
import { agentForms, blockedForms, builtInForms } from "./forms/forms.ts";
import { peersOf } from "./forms/peers.ts";
import { type Content, type Fingerprint, fingerprintOf, matches } from "./found.ts";
import { contentsOf } from "./handed.ts";
import { outranked } from "./main-checkout.ts";
import { savedFields, withServers } from "./server-forms.ts";
import type { Survey } from "./survey.ts";
import { unnamedParts } from "./unnamed-parts.ts";
import { copyName } from "./whole/copy.ts";
import { remainingGuards } from "./whole/guards.ts";
import { listedFor, marketplaceText } from "./whole/marketplace.ts";
import { getsWhole } from "./whole/names.ts";
import { onlyInWhole } from "./whole/parts.ts";
import { type WholeForms, wholeForms } from "./whole/plugin.ts";

/** Stands in for an extension's key. No key is without a colon. */
export const BUILT_IN = "built-in";

/** Raised when an offer gains a field, so that no stored one is taken without it. */
const OFFER_SHAPE = 3;

export interface Offered {
  offers: Offer[];
  /** By digest and execute bits. Only for what was parsed, which includes all that needs writing. */
  contents: Map<string, Content>;
}

export function contentKey({ digest, executables }: Fingerprint): string {
  return [digest, ...executables].join("\n");
}

function emptyOffer(extension: string, stamp: string = ""): Offer {
  return { extension, stamp, items: [], settings: [], omissions: [], packages: [], holds: [] };
}

type Add = (
  agent: AgentId,
  kind: CopyKind,
  name: string,
  content: Content,
  folder?: Item["folder"],
) => void;

function addingTo(offer: Offer, contents: Offered["contents"]): Add {
  return (agent, kind, name, content, folder) => {
    const fingerprint = fingerprintOf(content);
    offer.items.push({ agent, kind, name, ...(folder && { folder }), ...fingerprint });
    contents.set(contentKey(fingerprint), content);
  };
}

/** All that decides what an extension becomes. The home is where its placeholders point. */
export function stampOf(survey: Survey, slot: Slot): string {
  const { record, placement } = slot;
  const saved = savedFields(survey.workspace, slot);
  const agents = survey.links.map((link) => [link, survey.hooksOff.get(link.agent)?.message]);
  const { home } = survey.workspace;
  const facts = [OFFER_SHAPE, packageJson.version, home, agents, record, placement, saved];
  facts.push(
    ...survey.links.flatMap(({ agent }) => outranked(survey.workspace, agent, slot)?.reason ?? []),
  );
  // When something was approved shapes nothing.
  return sha256(JSON.stringify(facts).replace(/"approvedAt":"[^"]*"/g, ""));
}

function offerOf(
  survey: Survey,
  slot: Slot,
  stamp: string,
  formsFor: (agent: AgentId) => WholeForms,
  contents: Offered["contents"],
): Offer {
  const offer = emptyOffer(refKey(slot), stamp);
  const add = addingTo(offer, contents);
  for (const [agent, places] of survey.places) {
    const forms = formsFor(agent);
    const { skills, commands, agents, instructions, omissions, blocker } = forms;
    for (const { name, snapshot, folder } of skills) {
      add(agent, "skill", name, snapshot, folder);
    }
    for (const { name, extension, text } of commands) {
      add(agent, "command", `${name}${extension}`, text);
    }
    for (const { name, extension, text } of agents) {
      add(agent, "agent", `${name}${extension}`, text);
    }
    if (instructions !== undefined && places.rules !== undefined) {
      add(agent, "instructions", `plugseal-${slot.id}.md`, `${instructions}\n`);
    } else if (instructions !== undefined) {
      offer.settings.push({ agent, text: instructions });
    }
    if (forms.package !== undefined) {
      const { name, snapshot, components } = forms.package;
      add(agent, "package", name, snapshot);
      offer.packages.push({ agent, name, components });
    }
    if (forms.copy !== undefined) {
      add(agent, "plugin", copyName(forms.copy), forms.copy);
    }
    if (blocker !== undefined) {
      offer.holds.push({ agent, ...blocker });
    }
    offer.omissions.push(...omissions.map((omission) => ({ agent, ...omission })));
  }
  return offer;
}

export async function parseOffer(
  survey: Survey,
  slot: Slot,
  contents: Offered["contents"],
): Promise<Offer> {
  const sealed = await approvedExtension(survey.workspace, slot);
  const whole = (agent: AgentId): WholeForms => {
    const blocker = outranked(survey.workspace, agent, slot);
    return blocker === undefined ? wholeForms(sealed, agent) : blockedForms(blocker);
  };
  const formsFor = (agent: AgentId): WholeForms =>
    getsWhole(agent, sealed.content.extension)
      ? whole(agent)
      : agentForms(sealed, agent, survey.hooksOff.get(agent), peersOf(survey, agent));
  const allFormsFor = (agent: AgentId): WholeForms => {
    const forms = formsFor(agent);
    const lost = getsWhole(agent, sealed.content.extension) ? [] : onlyInWhole(sealed);
    const omissions = [...forms.omissions, ...lost];
    return {
      ...forms,
      omissions: [...omissions, ...unnamedParts(sealed, { ...forms, omissions })],
    };
  };
  const offer = offerOf(survey, slot, stampOf(survey, slot), allFormsFor, contents);
  return { ...withServers(offer, sealed, survey.links), contents: contentsOf(sealed) };
}

function isInPlace(survey: Survey, offer: Offer): boolean {
  for (const item of offer.items) {
    const { path, refusal } = survey.destinationOf(item);
    if (refusal !== undefined || !matches(survey.find(path, item.kind), item)) {
      return false;
    }
  }
  return true;
}

/** A plugin's delivered text may point into its sealed copy, which a lone skill's never does. */
async function isSealIntact(survey: Survey, slot: Slot, approval: Approval): Promise<boolean> {
  return slot.kind === "skill" || (await readSealed(survey.workspace.home, approval)) !== undefined;
}

/** Hashes the installed and the delivered bytes, and parses nothing. */
async function isCurrent(survey: Survey, slot: Slot, offer: Offer): Promise<boolean> {
  if (offer.stamp !== stampOf(survey, slot) || !isInPlace(survey, offer)) {
    return false;
  }
  const { approval } = await assertInService(survey.workspace, slot);
  return isSealIntact(survey, slot, approval);
}

/** Tells apart the causes for which an enabled extension was refused. */
function outOfService(workspace: Workspace, ledger: Ledger, slot: Slot, failure: Failure): Blocker {
  const { code, message: reason, hint } = failure;
  if (code !== "requirement-unmet") {
    // Its installed or its sealed bytes are not the approved ones.
    return { state: code === "approval-required" ? "drifted" : "blocked", reason, hint };
  }
  const { record } = slot;
  const selection = selectionOf(workspace, ledger, slot);
  const revoked = record?.approval?.bundle?.members.find(({ id }) => wasRevoked(record, id));
  if (selection?.state === "blocked" && revoked !== undefined) {
    const next = selection.reasons.find(({ code: why }) => why === "member-inactive")?.hint ?? hint;
    const because = `It requires the ${partName(revoked.id)}, whose approval was revoked.`;
    return { state: "revoked", reason: because, hint: next };
  }
  return { state: selection?.state === "unselected" ? "disabled" : "blocked", reason, hint };
}

async function blockedOffer(
  survey: Survey,
  slot: Slot,
  blocker: Blocker,
  contents: Offered["contents"],
): Promise<Offer> {
  const isWhole = (agent: AgentId): boolean =>
    getsWhole(agent, { ...slot.record?.approval, ...slot });
  const isNeeded = survey.links.some(({ agent }) => isWhole(agent));
  const copy = isNeeded ? await remainingGuards(survey.workspace, slot) : undefined;
  const forms = blockedForms(blocker);
  return offerOf(
    survey,
    slot,
    "",
    (agent) => (isWhole(agent) ? { ...forms, copy } : forms),
    contents,
  );
}

async function builtInOffer(survey: Survey, contents: Offered["contents"]): Promise<Offer[]> {
  const links = survey.links.filter((link) => link.builtIn);
  if (links.length === 0) {
    return [];
  }
  const offer = emptyOffer(BUILT_IN);
  const add = addingTo(offer, contents);
  for (const { name, snapshot } of await builtInForms()) {
    for (const { agent } of links) {
      add(agent, "skill", name, snapshot);
    }
  }
  return [offer];
}

/** Like the built-in skills, the list of plugins belongs to no extension. */
function marketplaceOffer(survey: Survey, { offers, contents }: Offered): Offer {
  const offer = emptyOffer(BUILT_IN);
  for (const { agent } of survey.links) {
    const listed = listedFor(agent, offers);
    if (listed.length > 0) {
      const text = marketplaceText(survey.workspace, listed);
      addingTo(offer, contents)(agent, "marketplace", CLAUDE_MARKETPLACE, text);
    }
  }
  return offer;
}

/** What each enabled extension has for the linked agents. One out of service has only guards. */
export async function gatherOffers(
  survey: Survey,
  ledger: Ledger,
  earlier: Offer[],
): Promise<Offered> {
  const known = new Map(earlier.map((offer) => [offer.extension, offer]));
  const contents: Offered["contents"] = new Map();
  const offers: Offer[] = [];
  const slots = survey.links.length > 0 ? findSlots(survey.workspace, ledger) : [];
  for (const slot of slots.filter(({ record }) => record?.enabled)) {
    const offer = known.get(refKey(slot));
    try {
      const isKept = offer !== undefined && (await isCurrent(survey, slot, offer));
      offers.push(isKept ? offer : await parseOffer(survey, slot, contents));
    } catch (error) {
      const blocker = outOfService(survey.workspace, ledger, slot, expectedFailure(error));
      offers.push(await blockedOffer(survey, slot, blocker, contents));
    }
    // Lets the lock's heartbeat run.
    await nextTurn();
  }
  offers.push(marketplaceOffer(survey, { offers, contents }));
  return { offers: [...offers, ...(await builtInOffer(survey, contents))], contents };
}
