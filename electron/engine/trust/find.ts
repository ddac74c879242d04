import { Refusal } from "../../../shared/failure.ts";
import { suggest } from "../../../shared/hint.ts";
import { refKey } from "../../../shared/workspace.ts";
import { foldName } from "../base/snapshot/portable-name.ts";
import type { Workspace } from "../base/workspace.ts";
import { type Ledger, readLedger } from "../state/ledger.ts";
import { findSlots, type Slot } from "../state/workspace/slots.ts";
import { identitiesOf } from "./requirements/graph.ts";
import { recordedSummary } from "./requirements/selection.ts";

const KIND_PREFIX = /^(skill|plugin):/;

/** Finds extensions by `<id>`, `skill:<id>` or `plugin:<id>`, in any letter case, or by identity. */
export class SlotIndex {
  readonly #byId = new Map<string, Slot[]>();
  readonly #byIdentity = new Map<string, Slot[]>();

  constructor(workspace: Workspace, ledger: Ledger) {
    for (const slot of findSlots(workspace, ledger)) {
      const id = foldName(slot.id);
      this.#byId.set(id, [...(this.#byId.get(id) ?? []), slot]);
      const summary = slot.record && recordedSummary(slot.record);
      for (const identity of summary === undefined ? [] : identitiesOf(summary)) {
        this.#byIdentity.set(identity, [...(this.#byIdentity.get(identity) ?? []), slot]);
      }
    }
  }

  matches(name: string): Slot[] {
    const kind = KIND_PREFIX.exec(name)?.[1];
    const id = name.replace(KIND_PREFIX, "");
    const alike = this.#byId.get(foldName(id)) ?? this.#byIdentity.get(id) ?? [];
    const ofKind = alike.filter((slot) => kind === undefined || slot.kind === kind);
    // Of two folders that differ only by case, the exact spelling says which is meant.
    const exact = ofKind.filter((slot) => slot.id === id);
    const oneKind = ofKind.every((slot) => slot.kind === ofKind[0]?.kind);
    return oneKind && exact.length > 0 ? exact : ofKind;
  }

  require(name: string): Slot {
    const [slot, ...others] = this.matches(name);
    if (slot === undefined) {
      throw new Refusal(
        "not-found",
        `This workspace has no extension named ${name}.`,
        suggest("See what it has.", "list"),
      );
    }
    if (others.length > 0) {
      const choices = [slot, ...others].map(refKey).join(" or ");
      throw new Refusal(
        "ambiguous-id",
        `${name} names more than one extension.`,
        `Say ${choices}.`,
      );
    }
    return slot;
  }

  /** Each extension once, however often it is named. */
  requireAll(names: string[]): Slot[] {
    return [...new Set(names.map((name) => this.require(name)))];
  }
}

export function slotNamed(
  workspace: Workspace,
  name: string,
  ledger: Ledger = readLedger(workspace),
): Slot {
  return new SlotIndex(workspace, ledger).require(name);
}
