import { type Static, Type } from "@sinclair/typebox";

/** An edited delivery that was put back or withdrawn. */
const Repair = Type.Object({
  at: Type.Number(),
  path: Type.String(),
  agents: Type.Array(Type.String()),
  /** Set if only skills were edited, among which a whole plugin's commands count. */
  skillsOnly: Type.Boolean(),
});

export const schema = Type.Object({
  version: Type.Literal(2),
  /** The fingerprint of the workspace when a sync last found nothing to do. */
  settled: Type.Optional(Type.String()),
  repairs: Type.Array(Repair),
});

export type Repair = Static<typeof Repair>;
export type Checks = Static<typeof schema>;
