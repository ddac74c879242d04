import { Type } from "@sinclair/typebox";

const Text = Type.String();

export const schema = Type.Object(
  {
    extension: Text,
    tool: Text,
    workspace: Text,
    detail: Text,
    reason: Text,
    offersAlways: Type.Optional(Type.Literal(true)),
  },
  { additionalProperties: false },
);
