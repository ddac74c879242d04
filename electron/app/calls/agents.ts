import { commit, propose, type Yes } from "../../engine/api/decide.ts";
import {
  deliveryOverview,
  incompleteNow,
  incompleteStates,
  listAgents,
  syncDeliveries,
  unlink,
} from "../../engine/api/deliveries.ts";
import { askAdoption } from "../session/ask-adoption.ts";
import { requireYes, unlessCancelled } from "../session/ask-approval.ts";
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
  async previewAdoption(here, { items }) {
    const proposal = await propose(here.context(true), "adopt", items);
    const { token, expiresAt } = here.adoptions.begin(proposal.offers.length)(proposal);
    const offers = proposal.offers.map(({ review, adoption, workspace: { personal } }) => ({
      review,
      adoption,
      personal,
      expiresAt,
    }));
    return { token, offers, left: proposal.left };
  },
  adopt({ host, adoptions }, { token, chosen }) {
    async function ask(): Promise<Yes<"adopt">> {
      const consents = await askAdoption(host, adoptions.peek(token), chosen);
      adoptions.redeem(token);
      return consents;
    }
    return unlessCancelled(commit(adoptions.recall(token), { ask }));
  },
  async undoAdoption(here, { items }) {
    const proposal = await propose(here.context(), "undoAdoption", items);
    const names = proposal.items.map(({ name }) => name);
    const question = { action: "undo-adoption", names, steps: proposal.steps } as const;
    return unlessCancelled(commit(proposal, { ask: () => requireYes(here.host, question) }));
  },
} satisfies Partial<Handlers>;
