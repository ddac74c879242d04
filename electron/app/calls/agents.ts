import { lostGuards } from "../../../shared/inventory.ts";
import { refKey } from "../../../shared/workspace.ts";
import { type Consent, commit, propose } from "../../engine/api/decide.ts";
import {
  deliveryOverview,
  incompleteNow,
  incompleteStates,
  listAgents,
  syncDeliveries,
  unlink,
} from "../../engine/api/deliveries.ts";
import { personalWorkspace } from "../../engine/api/workspaces.ts";
import { askApproval, requireYes, unlessCancelled } from "../session/ask-approval.ts";
import type { Handlers } from "./handlers.ts";

/** The Agents panel: links, deliveries, and what the agents already load. */
export const agentCalls = {
  listAgents: ({ workspace }) => listAgents(workspace),
  planSync: ({ workspace }) => deliveryOverview(workspace),
  listIncomplete: ({ workspace }) => incompleteStates(workspace),
  getIncomplete: ({ workspace }, { ref }) => incompleteNow(workspace, ref),
  planLink: async (here, link) => (await propose(here.context(), "link", link)).show(),
  planUnlink: async ({ workspace }, { agent }) => (await unlink(workspace, agent, true)).plan,
  unlinkAgent: async ({ workspace }, { agent }) => (await unlink(workspace, agent)).plan,
  syncDeliveries: ({ workspace }) => syncDeliveries(workspace),
  async linkAgent(here, link) {
    const proposal = await propose(here.context(), "link", link);
    const plan = await proposal.show();
    const question = {
      action: "link",
      agent: link.agent,
      workspace: here.workspace.name,
      plan,
    } as const;
    return unlessCancelled(commit(proposal, { ask: () => requireYes(here.host, question) }));
  },

  async getInventories({ workspace }) {
    return (await import("../../engine/api/inventory.ts")).inventoriesFor(workspace);
  },
  async previewAdoption(here, { id, personal, as }) {
    // An item is adopted where it lives.
    const workspace = personal ? personalWorkspace() : here.workspace;
    const proposal = await propose({ ...here.context(true), workspace }, "adopt", { id, as });
    const { token } = here.adoptions.issue(proposal);
    return { token, review: proposal.shown.review, adoption: proposal.adoption };
  },
  adopt({ host, adoptions }, { token, boundaries }) {
    async function ask(): Promise<Consent> {
      const { workspace, shown, adoption } = adoptions.peek(token);
      const { digest } = shown.review;
      const warnings = lostGuards(adoption, boundaries);
      const { steps } = adoption;
      const request = { action: "adopt", digest, boundaries, steps, warnings } as const;
      const consent = await askApproval(host, workspace, shown, request);
      adoptions.redeem(token);
      return consent;
    }
    return unlessCancelled(commit(adoptions.recall(token), { ask }));
  },
  async undoAdoption(here, { id, personal }) {
    const workspace = personal ? personalWorkspace() : here.workspace;
    const name = refKey({ kind: "plugin", id });
    const proposal = await propose({ ...here.context(), workspace }, "undoAdoption", name);
    const { plugin, steps } = proposal;
    const question = { action: "undo-adoption", name: plugin.name, steps } as const;
    const undone = commit(proposal, { ask: () => requireYes(here.host, question) });
    return unlessCancelled(undone.then(() => plugin));
  },
} satisfies Partial<Handlers>;
