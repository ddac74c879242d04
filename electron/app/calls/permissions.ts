import { Refusal } from "../../../shared/failure.ts";
import { commit, propose } from "../../engine/api/decide.ts";
import {
  explain,
  permissionsOverview,
  reviewRules,
  revokeRules,
} from "../../engine/api/permissions.ts";
import { requireYes, told } from "../session/ask-approval.ts";
import type { Handlers } from "./handlers.ts";

/** The Permissions panel. The page is untrusted, so whatever loosens needs the native dialog. */
export const permissionCalls = {
  getPermissions: ({ workspace }) => permissionsOverview(workspace),
  explainCall: ({ workspace }, query) => explain(workspace, query),
  reviewRules: ({ workspace }, { name }) => reviewRules(workspace, name),
  revokeRules: ({ workspace }, { name }) => revokeRules(workspace, name).then(() => null),
  async editRules(here, edit) {
    const proposal = await propose(here.context(), "editRules", edit);
    const { loosens, summary, file } = proposal.effect;
    const ask = async (): Promise<boolean> =>
      loosens && requireYes(here.host, { action: "loosen-rules", summary, file });
    return told("saved", commit(proposal, { ask }));
  },
  async approveRules(here, input) {
    const proposal = await propose(here.context(), "approveRules", input.name);
    async function ask(): Promise<string> {
      const { name, digest, loosens } = proposal.show();
      if (digest !== input.digest) {
        const message = `${name} changed while you were reading it.`;
        throw new Refusal("digest-mismatch", message, "Close this review, and open it again.");
      }
      const workspace = here.workspace.name;
      await requireYes(here.host, { action: "approve-rules", name, workspace, loosens, digest });
      return digest;
    }
    return told("approved", commit(proposal, { ask }));
  },
} satisfies Partial<Handlers>;
