import { type Static, Type } from "@sinclair/typebox";

export const schema = Type.Object(
  {
    sourceId: Type.Optional(Type.String({ pattern: "^(?!\\.\\.?$)[\\w.-]{1,128}$" })),
    selected: Type.Optional(Type.Union([Type.Literal("required"), Type.Literal("recommended")])),
    module: Type.Optional(Type.String({ minLength: 1, maxLength: 1024 })),
  },
  { additionalProperties: false },
);

export type SharedPlacement = Static<typeof schema>;
