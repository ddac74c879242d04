import { type Static, Type } from "@sinclair/typebox";

export const schema = Type.Object({
  version: Type.Literal(1),
  /** Real paths, the one used last first. Personal is among them once it has been used. */
  workspaces: Type.Array(Type.String()),
  theme: Type.Union([Type.Literal("system"), Type.Literal("light"), Type.Literal("dark")]),
});

export type Preferences = Static<typeof schema>;
