import { Refusal } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import { partName } from "../../../../shared/part-names.ts";
import { count } from "../../../../shared/wording.ts";
import type { Workspace } from "../../base/workspace.ts";
import { ledgerKey, readLedger } from "../../state/ledger.ts";
import type { LedgerRecord } from "../../state/ledger-schema.ts";
import { type LeftOff, noteLeftOff } from "../../state/left-off.ts";
import { meanwhile, wasRevoked } from "../../trust/blocker.ts";
import { isApproved } from "../../trust/boundaries.ts";
import { SlotIndex } from "../../trust/find.ts";
import { inspectSlot } from "../../trust/list.ts";
import { askedBy, type Part } from "../parts-off.ts";
import type { Need } from "./need.ts";

const NAMED_PARTS = 3;

/** Such as `The server a, the server b and 2 more parts are`. */
function subjectOf(parts: Part[]): string {
  const more = parts.length - NAMED_PARTS;
  const names = parts.slice(0, NAMED_PARTS).map(({ id }) => `the ${partName(id)}`);
  const all = more > 0 ? [...names, count(more, "more part")] : names;
  const listed = [all.slice(0, -1).join(", "), all.at(-1)].filter(Boolean).join(" and ");
  return `T${listed.slice(1)}`;
}

function needOf(record: LedgerRecord, parts: Part[], rest: string): Need {
  const hint = suggest(`Review ${parts.length > 1 ? "them" : "it"}.`, "enable", record);
  return { reason: "parts", message: `${subjectOf(parts)} ${rest}`, hint };
}

/** A guard's new version is not simply off: the old one runs, or its calls are blocked. */
function guardNote(record: LedgerRecord, { id }: Part): string | undefined {
  const running = record.boundaries.filter(({ earlier }) => earlier !== undefined);
  return meanwhile({ record, earlier: new Map(running.map((each) => [each.id, each])) }, id);
}

/** The parts that are not approved, told apart by whether a person has decided on them. */
export function partNeeds(
  record: LedgerRecord,
  parts: Part[],
  leftOff: LeftOff,
): { waiting: Need[]; leftOff: Need[] } {
  const noted = new Set(leftOff[ledgerKey(record)]);
  const waiting: Need[] = [];
  const undecided: Part[] = [];
  const decided: Part[] = [];
  for (const part of parts.filter((each) => !isApproved(record, each))) {
    const note = guardNote(record, part);
    if (note !== undefined) {
      waiting.push(needOf(record, [part], `has changed. ${note}`));
    } else {
      (noted.has(part.hash) || wasRevoked(record, part.id) ? decided : undecided).push(part);
    }
  }
  if (undecided.length > 0) {
    waiting.push({
      ...needOf(record, undecided, "will not run without your approval."),
      canLeaveOff: true,
    });
  }
  return {
    waiting,
    leftOff: decided.length > 0 ? [needOf(record, decided, "will stay off.")] : [],
  };
}

/** Takes the unapproved parts of these extensions out of the queue, until their hashes change. */
export async function leaveOff(workspace: Workspace, names: string[]): Promise<void> {
  const index = new SlotIndex(workspace, readLedger(workspace));
  const chosen: LeftOff = {};
  for (const slot of names.map((name) => index.require(name))) {
    const { record } = slot;
    const { status, digest } = await inspectSlot(workspace, slot);
    const asked = status === "enabled" ? await askedBy(workspace, slot, digest) : undefined;
    const off = asked?.parts.filter((part) => !isApproved(record, part)) ?? [];
    if (record === undefined || off.every((part) => guardNote(record, part) !== undefined)) {
      throw new Refusal(
        "not-found",
        `${slot.id} has no part that can be left off. Nothing was changed.`,
        suggest("See how it stands.", "show", slot),
      );
    }
    chosen[ledgerKey(slot)] = off.map(({ hash }) => hash);
  }
  await noteLeftOff(workspace, chosen);
}
