import { Type } from "@sinclair/typebox";
import {
  ACCESS_MODES,
  APPROVAL_POLICIES,
  CAPABILITIES,
  type Decision,
  OPERATION_TYPES,
  type PermissionsOverview,
  type RulesReview,
  VERDICTS,
} from "../permissions.ts";
import { closed, Hash, Nothing, oneOf, Text } from "./inputs.ts";
import { call, changes } from "./row.ts";

const RulesEdit = Type.Union([
  Type.Object(
    {
      key: oneOf(CAPABILITIES),
      pattern: Type.Optional(Text),
      value: Type.Optional(oneOf(VERDICTS)),
    },
    closed,
  ),
  Type.Object(
    { key: Type.Literal("approval_policy"), value: Type.Optional(oneOf(APPROVAL_POLICIES)) },
    closed,
  ),
  Type.Object(
    { key: Type.Literal("sandbox_mode"), value: Type.Optional(oneOf(ACCESS_MODES)) },
    closed,
  ),
]);

export const permissionRows = {
  getPermissions: call(Nothing).gives<PermissionsOverview>(),
  /** Raises the native confirmation if the edit loosens anything. */
  editRules: changes(RulesEdit).gives<"saved" | "cancelled">(),
  /** `name` is that of one of the project's rules files. */
  reviewRules: call(Type.Object({ name: Text }, closed)).gives<RulesReview>(),
  /** Raises the native confirmation. */
  approveRules: changes(Type.Object({ name: Text, digest: Hash }, closed)).gives<
    "approved" | "cancelled"
  >(),
  revokeRules: changes(Type.Object({ name: Text }, closed)).gives<null>(),
  /** Only decides. Nothing is run. */
  explainCall: call(
    Type.Object({ type: oneOf(OPERATION_TYPES), subject: Text }, closed),
  ).gives<Decision>(),
};
