import type { DeliveryStatus, IncompleteStates } from "../../../shared/delivery.ts";
import type { ExtensionRef } from "../../../shared/extension.ts";
import { refKey } from "../../../shared/workspace.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import type { Workspace } from "../base/workspace.ts";
import { readDeliveries } from "../state/deliveries.ts";
import type { Offer } from "../state/deliveries-schema.ts";
import { readLedger } from "../state/ledger.ts";
import { findSlots } from "../state/workspace/slots.ts";
import { parseOffer, stampOf } from "./offers.ts";
import { placeRelays } from "./relays.ts";
import { statusesOf, subjectsOf } from "./statuses.ts";
import { Survey } from "./survey.ts";

/**
 * From the stored offers, without hashing a delivery. One is made anew if its record has changed,
 * as between a commit and its sync, or if it is `fresh`.
 */
async function quickStatuses(workspace: Workspace, fresh?: string): Promise<DeliveryStatus[]> {
  const state = readDeliveries(workspace);
  if (state.links.length === 0) {
    return [];
  }
  const ledger = readLedger(workspace);
  const survey = new Survey(workspace, state.links);
  const stored = new Map(state.offers.map((offer) => [offer.extension, offer]));
  const offers: Offer[] = [];
  for (const slot of findSlots(workspace, ledger).filter(({ record }) => record?.enabled)) {
    const offer = stored.get(refKey(slot));
    const isKept = refKey(slot) !== fresh && offer?.stamp === stampOf(survey, slot);
    try {
      offers.push(isKept ? offer : await parseOffer(survey, slot, new Map()));
    } catch (error) {
      // It is out of service, which its row says already.
      expectedFailure(error);
    }
  }
  placeRelays(survey, offers, state);
  return statusesOf(await subjectsOf(survey, ledger, offers, "offered"), []);
}

function lacksPart({ parts }: DeliveryStatus): boolean {
  return parts !== undefined;
}

/** Quick enough for a list to ask after every change. */
export async function incompleteStates(workspace: Workspace): Promise<IncompleteStates> {
  const statuses = await quickStatuses(workspace);
  const reached = new Set(
    statuses.filter(({ state }) => state !== "blocked").map(({ extension }) => extension),
  );
  return Object.fromEntries(
    statuses
      .filter(lacksPart)
      .map(({ extension }) => [extension, reached.has(extension) ? "partial" : "blocked"]),
  );
}

/** The agents that lack a part of one extension. It is read anew, since a stored hint is text. */
export async function incompleteNow(
  workspace: Workspace,
  ref: ExtensionRef,
): Promise<DeliveryStatus[]> {
  const statuses = await quickStatuses(workspace, refKey(ref));
  return statuses.filter((status) => status.extension === refKey(ref) && lacksPart(status));
}
