import { type Static, Type } from "@sinclair/typebox";
import { Origin, Summary } from "../ledger-schema.ts";

export const schema = Type.Object({
  version: Type.Literal(1),
  workspace: Type.String(),
  project: Type.Optional(Type.String()),
  kind: Type.Union([Type.Literal("skill"), Type.Literal("plugin")]),
  id: Type.String(),
  /** Where it goes back to. Without one, that is where an import would go. */
  location: Type.Optional(Type.String()),
  name: Type.String(),
  reason: Type.Union([Type.Literal("removed"), Type.Literal("replaced")]),
  trashedAt: Type.String(),
  origin: Type.Optional(Origin),
  imported: Type.Optional(Summary),
});

export type TrashNote = Static<typeof schema>;
