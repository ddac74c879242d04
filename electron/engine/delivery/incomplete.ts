import type { DeliveryStatus, IncompleteStates } from "../../../shared/delivery.ts";
import type { ExtensionRef } from "../../../shared/extension.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Workspace } from "../base/workspace.ts";
import { readDeliveries } from "../state/deliveries.ts";
import { readLedger } from "../state/ledger.ts";
import { findSlots } from "../state/workspace/slots.ts";
import { parseOffer } from "./offers.ts";
import { statusesOf, subjectsOf } from "./statuses.ts";
import { Survey } from "./survey.ts";

function lacksPart({ parts }: DeliveryStatus): boolean {
  return parts !== undefined;
}

/** As of the last sync. It hashes and parses nothing, so that a list can ask after every change. */
export async function incompleteStates(workspace: Workspace): Promise<IncompleteStates> {
  const { links, offers } = readDeliveries(workspace);
  if (links.length === 0) {
    return {};
  }
  const survey = new Survey(workspace, links);
  const subjects = await subjectsOf(survey, readLedger(workspace), offers, "offered");
  const statuses = statusesOf(subjects, []);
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
  extension: ExtensionRef,
): Promise<DeliveryStatus[]> {
  const ledger = readLedger(workspace);
  const survey = new Survey(workspace, readDeliveries(workspace).links);
  const slot = findSlots(workspace, ledger).find((each) => refKey(each) === refKey(extension));
  const offers = slot?.record?.enabled ? [await parseOffer(survey, slot, new Map())] : [];
  return statusesOf(await subjectsOf(survey, ledger, offers, "offered"), []).filter(lacksPart);
}
