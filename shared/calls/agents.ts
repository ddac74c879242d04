import { Type } from "@sinclair/typebox";
import {
  AGENT_IDS,
  type AgentStatus,
  type DeliveryOverview,
  type DeliveryPlan,
  type DeliveryStatus,
  type IncompleteStates,
} from "../delivery.ts";
import type { AdoptionResult, LeftAlone, Undoable } from "../inventory.ts";
import type { AdoptionPreview, WorkspaceInventory } from "../ipc-results.ts";
import { ApprovalAnswers, closed, Nothing, oneOf, Ref, several, Text } from "./inputs.ts";
import { call, changes } from "./row.ts";

const Agent = Type.Object({ agent: oneOf(AGENT_IDS) }, closed);
const AgentLink = Type.Object({ agent: oneOf(AGENT_IDS), builtIn: Type.Boolean() }, closed);
const Item = { id: Text, personal: Type.Boolean() };

export const agentRows = {
  listAgents: call(Nothing).gives<AgentStatus[]>(),
  listIncomplete: call(Nothing).gives<IncompleteStates>(),
  getIncomplete: call(Type.Object({ ref: Ref }, closed)).gives<DeliveryStatus[]>(),
  /** The three plans only read. */
  planSync: call(Nothing).gives<DeliveryOverview>(),
  planLink: call(AgentLink).gives<DeliveryPlan>(),
  planUnlink: call(Agent).gives<DeliveryPlan>(),
  /** Raises the native confirmation. Also changes the options of a linked agent. */
  linkAgent: changes(AgentLink).gives<DeliveryPlan | null>(),
  unlinkAgent: changes(Agent).gives<DeliveryPlan>(),
  syncDeliveries: changes(Nothing).gives<DeliveryPlan>(),

  /** This workspace's and Personal's, leaving out an empty one. */
  getInventories: call(Nothing).gives<WorkspaceInventory[]>(),
  previewAdoption: call(
    Type.Object(
      { items: several(Type.Object({ ...Item, as: Type.Optional(Text) }, closed)) },
      closed,
    ),
  ).gives<AdoptionPreview>(),
  /** Raises one native confirmation for the chosen offers. A cancelled one leaves the token valid. */
  adopt: changes(
    Type.Object(
      {
        token: Text,
        chosen: several(
          Type.Object({ index: Type.Integer({ minimum: 0 }), boundaries: ApprovalAnswers }, closed),
        ),
      },
      closed,
    ),
  ).gives<AdoptionResult | null>(),
  /** Raises the native confirmation. An id is `skill:<id>` or `plugin:<id>`. */
  undoAdoption: changes(Type.Object({ items: several(Type.Object(Item, closed)) }, closed)).gives<{
    returned: Undoable[];
    left: LeftAlone[];
  } | null>(),
};
