import { type Static, Type } from "@sinclair/typebox";

export const schema = Type.Object(
  {
    sourceId: Type.String({ pattern: "^(?!\\.\\.?$)[\\w.-]{1,128}$" }),
    selected: Type.Optional(Type.Union([Type.Literal("required"), Type.Literal("recommended")])),
  },
  { additionalProperties: false },
);

export type SharedPlacement = Static<typeof schema>;
