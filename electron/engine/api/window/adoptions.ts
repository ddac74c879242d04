import type { Adopted } from "../../../../shared/inventory.ts";
import type { CallInput } from "../../../../shared/ipc.ts";
import type { AdoptionPreview, WorkspaceInventory } from "../../../../shared/ipc-results.ts";
import { personalWorkspace, servedIn, type Workspace } from "../../base/workspace.ts";
import { journalRefusals } from "../../state/journal/journal.ts";
import type { Confirm } from "../question.ts";
import type { OpenAdoption } from "../review-adoption.ts";
import { askApproval } from "./ask-approval.ts";
import { Previews } from "./previews.ts";

interface Request {
  /** Where the item lives, and so where it is adopted. */
  workspace: Workspace;
  shown: OpenAdoption;
}

/** What the agents already load. The inventory is imported on first use, after the window opens. */
export class Adoptions {
  readonly previews = new Previews<Request>();
  readonly #workspace: Workspace;
  readonly #confirm: Confirm;

  constructor(workspace: Workspace, confirm: Confirm) {
    this.#workspace = workspace;
    this.#confirm = confirm;
  }

  /** An agent that works in a project also loads what is in Personal. */
  async inventories(): Promise<WorkspaceInventory[]> {
    const { listUnmanaged } = await import("../../delivery/inventory/list.ts");
    const inventories = await Promise.all(
      servedIn(this.#workspace).map(async (each) => ({
        ...(await listUnmanaged(each)),
        personal: each.personal,
      })),
    );
    return inventories.filter(({ items, unreadable }) => items.length + unreadable.length > 0);
  }

  async preview({ id, personal, as }: CallInput<"previewAdoption">): Promise<AdoptionPreview> {
    const { reviewAdoption } = await import("../review-adoption.ts");
    const workspace = personal ? personalWorkspace() : this.#workspace;
    const shown = await reviewAdoption(workspace, id, as);
    const { token } = this.previews.issue({ workspace, shown }, shown);
    return { token, review: shown.review, adoption: shown.adoption };
  }

  async adopt({ token, boundaries }: CallInput<"adopt">): Promise<Adopted | null> {
    const { adopt } = await import("../adopt.ts");
    const { workspace, shown } = this.previews.requestOf(token);
    return journalRefusals(workspace, "adopt", async () => {
      const { digest } = this.previews.peek(token).review;
      const request = { action: "adopt", digest, boundaries, steps: shown.adoption.steps } as const;
      const consent = await askApproval(workspace, shown, request, this.#confirm);
      if (consent === undefined) {
        return null;
      }
      this.previews.redeem(token);
      return adopt(workspace, shown, consent);
    });
  }
}
