import type { ExtensionRef } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { refKey } from "../../../../shared/workspace.ts";
import type { Workspace } from "../../base/workspace.ts";
import { formatById } from "../../formats/table.ts";
import { type Ledger, ledgerKey } from "../ledger.ts";
import { Quota } from "./quota.ts";
import { findSlots, type Slot } from "./slots.ts";

type Occupant = Pick<Slot, "kind" | "id" | "format">;

/** The ids and the room that a workspace has given out. */
export class Occupancy {
  readonly #taken = new Set<string>();
  readonly #quota = new Quota();

  constructor(workspace: Workspace, ledger: Ledger) {
    for (const slot of findSlots(workspace, ledger).filter((each) => each.present)) {
      this.add(slot);
    }
  }

  add(slot: Occupant): void {
    this.#taken.add(ledgerKey(slot));
    this.#quota.add(slot.format);
  }

  has(ref: ExtensionRef): boolean {
    return this.#taken.has(ledgerKey(ref));
  }

  assertRoomFor(wanted: Occupant): void {
    const refusal = this.has(wanted) ? nameTaken(wanted) : this.#quota.refusalFor(wanted.format);
    if (refusal !== undefined) {
      throw refusal.about({ extension: refKey(wanted) });
    }
  }
}

export function nameTaken(wanted: Occupant): Refusal {
  const otherId = formatById(wanted.format).canRename ? ", or give this one another id (--as)" : "";
  return new Refusal(
    "name-taken",
    `This workspace already has a ${wanted.kind} named ${wanted.id}, which was left as it is.`,
    `Remove that one first${otherId}.`,
  );
}
