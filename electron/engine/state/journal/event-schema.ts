import { Type } from "@sinclair/typebox";

export const schema = Type.Object({
  schema: Type.Literal(1),
  ts: Type.String(),
  kind: Type.String(),
  workspace: Type.String(),
  project: Type.Optional(Type.String()),
  detail: Type.Record(Type.String(), Type.String()),
});
