import type { UpdateCheck } from "../../../../shared/discovery.ts";
import type { ExtensionRef } from "../../../../shared/extension.ts";
import type { CallInput } from "../../../../shared/ipc.ts";
import type { UpdatePreview } from "../../../../shared/ipc-results.ts";
import { refKey } from "../../../../shared/workspace.ts";
import type { Workspace } from "../../base/workspace.ts";
import { openFromSource, type Package } from "../../formats/package.ts";
import { openPath, openRemote } from "../../sources/open.ts";
import { journalRefusals } from "../../state/journal/journal.ts";
import { readLedger } from "../../state/ledger.ts";
import type { Slot } from "../../state/workspace/slots.ts";
import { SlotIndex } from "../../trust/find.ts";
import { assertPinNotRequired } from "../../trust/policy/import-pin.ts";
import type { Confirm } from "../question.ts";
import { applyUpdate, assertEditsMayGo } from "../updates/apply.ts";
import { latestVersion, previousVersion } from "../updates/incoming.ts";
import { Origins } from "../updates/origins.ts";
import { checkForUpdates } from "../updates/outdated.ts";
import { isUnchanged, reviewUpdate } from "../updates/review-update.ts";
import { askApproval } from "./ask-approval.ts";
import type { Network } from "./network.ts";
import { Previews } from "./previews.ts";

/** As the page gives it, but with the path that the folder dialog answered. */
export type UpdateSource =
  Exclude<CallInput<"previewUpdate">["from"], { type: "folder" }> | { type: "path"; path: string };

/** Checking for, reviewing and approving updates in the window. */
export class Updates {
  readonly previews = new Previews<UpdateSource>();
  readonly #workspace: Workspace;
  readonly #network: Network;
  readonly #confirm: Confirm;

  constructor(workspace: Workspace, network: Network, confirm: Confirm) {
    this.#workspace = workspace;
    this.#network = network;
    this.#confirm = confirm;
  }

  check(): Promise<UpdateCheck[]> {
    return checkForUpdates(this.#workspace, this.#network.begin());
  }

  async preview(ref: ExtensionRef, from: UpdateSource): Promise<UpdatePreview> {
    const ledger = readLedger(this.#workspace);
    const slot = new SlotIndex(this.#workspace, ledger).require(refKey(ref));
    const shown = await reviewUpdate(this.#workspace, ledger, slot, await this.#fetch(slot, from));
    const ticket = this.previews.issue(from, shown);
    return { ...ticket, review: shown.review, unchanged: isUnchanged(shown) };
  }

  apply(input: CallInput<"applyUpdate">): Promise<"updated" | "cancelled"> {
    const { token, boundaries, replaceEdits } = input;
    const workspace = this.#workspace;
    return journalRefusals(workspace, "update", async () => {
      const shown = this.previews.peek(token);
      assertEditsMayGo(shown, replaceEdits);
      const action = this.previews.requestOf(token).type === "previous" ? "rollback" : "update";
      if (action === "update") {
        assertPinNotRequired(shown.current, action, shown.review.id);
      }
      const request = { action, digest: shown.review.digest, boundaries } as const;
      const consent = await askApproval(workspace, shown, request, this.#confirm);
      if (consent === undefined) {
        return "cancelled";
      }
      await applyUpdate(workspace, this.previews.redeem(token), consent, replaceEdits);
      return "updated";
    });
  }

  async #fetch(slot: Slot, from: UpdateSource): Promise<Package> {
    const options = { sourceId: slot.placement?.sourceId };
    switch (from.type) {
      case "origin":
        return latestVersion(this.#workspace, slot, new Origins(this.#network.begin()));
      case "previous":
        return previousVersion(this.#workspace, slot);
      case "path":
        return openFromSource(await openPath(from.path), "", options);
      case "remote":
        return openFromSource(await openRemote(from.source, this.#network.begin()), "", options);
    }
  }
}
