import { Type } from "@sinclair/typebox";
import {
  AGENT_IDS,
  type AgentStatus,
  type DeliveryOverview,
  type DeliveryPlan,
  type DeliveryStatus,
  type IncompleteStates,
} from "../delivery.ts";
import type { Adopted, AdoptedPlugin } from "../inventory.ts";
import type { AdoptionPreview, WorkspaceInventory } from "../ipc-results.ts";
import { ApprovalAnswers, closed, Nothing, oneOf, Ref, Text } from "./inputs.ts";
import { call, changes } from "./row.ts";

const Agent = Type.Object({ agent: oneOf(AGENT_IDS) }, closed);
const AgentLink = Type.Object({ agent: oneOf(AGENT_IDS), builtIn: Type.Boolean() }, closed);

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
    Type.Object({ id: Text, personal: Type.Boolean(), as: Type.Optional(Text) }, closed),
  ).gives<AdoptionPreview>(),
  /** Raises the native confirmation. A cancelled one leaves the token valid. */
  adopt: changes(
    Type.Object({ token: Text, boundaries: ApprovalAnswers }, closed),
  ).gives<Adopted | null>(),
  /** Raises the native confirmation. */
  undoAdoption: changes(
    Type.Object({ id: Text, personal: Type.Boolean() }, closed),
  ).gives<AdoptedPlugin | null>(),
};
