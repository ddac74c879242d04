import { type Static, Type } from "@sinclair/typebox";

const RulesApproval = Type.Object({
  file: Type.String(),
  digest: Type.String({ pattern: "^[0-9a-f]{64}$" }),
  approvedAt: Type.String(),
  /** The git worktree that it was given in. It replaces only an approval from the same place. */
  worktree: Type.Optional(Type.String()),
});

export const schema = Type.Object({
  version: Type.Literal(1),
  workspace: Type.String(),
  approvals: Type.Array(RulesApproval),
});

export type RulesApproval = Static<typeof RulesApproval>;
export type ApprovalsFile = Static<typeof schema>;
