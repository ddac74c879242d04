import { Refusal } from "../../../../shared/failure.ts";
import type { CallInput } from "../../../../shared/ipc.ts";
import type {
  CallQuery,
  Decision,
  PermissionsOverview,
  RulesEdit,
  RulesReview,
} from "../../../../shared/permissions.ts";
import type { Workspace } from "../../base/workspace.ts";
import { explainCall } from "../../runtime/explain-call.ts";
import { editEffect, editRules } from "../../trust/policy/edit.ts";
import { permissionsOverview } from "../../trust/policy/overview.ts";
import { approveRules, reviewRules, revokeRules } from "../../trust/policy/project-rules.ts";
import type { Confirm } from "../question.ts";

/** The Permissions panel. The page is untrusted, so whatever loosens needs the native dialog. */
export class Permissions {
  readonly #workspace: Workspace;
  readonly #confirm: Confirm;

  constructor(workspace: Workspace, confirm: Confirm) {
    this.#workspace = workspace;
    this.#confirm = confirm;
  }

  overview(): PermissionsOverview {
    return permissionsOverview(this.#workspace);
  }

  explain(query: CallQuery): Promise<Decision> {
    return explainCall(this.#workspace, query);
  }

  async edit(edit: RulesEdit): Promise<"saved" | "cancelled"> {
    const { loosens, summary, file } = editEffect(this.#workspace, edit);
    if (loosens && !(await this.#confirm({ action: "loosen-rules", summary, file }))) {
      return "cancelled";
    }
    await editRules(this.#workspace, edit, loosens);
    return "saved";
  }

  review({ name }: CallInput<"reviewRules">): RulesReview {
    return reviewRules(this.#workspace, name);
  }

  async approve(input: CallInput<"approveRules">): Promise<"approved" | "cancelled"> {
    const { name, digest, loosens } = this.review(input);
    if (digest !== input.digest) {
      const message = `${name} changed while you were reading it.`;
      throw new Refusal("digest-mismatch", message, "Close this review, and open it again.");
    }
    const workspace = this.#workspace.name;
    if (!(await this.#confirm({ action: "approve-rules", name, workspace, loosens, digest }))) {
      return "cancelled";
    }
    await approveRules(this.#workspace, name, digest);
    return "approved";
  }

  async revoke({ name }: CallInput<"revokeRules">): Promise<null> {
    await revokeRules(this.#workspace, name);
    return null;
  }
}
