import { type Static, Type } from "@sinclair/typebox";

const Json = Type.Record(Type.String(), Type.Unknown());

export const schema = Type.Object({
  version: Type.Literal(1),
  extension: Type.String(),
  server: Type.String(),
  /** The hash of the server's boundary. */
  boundary: Type.String(),
  tools: Type.Array(
    Type.Object({
      name: Type.String(),
      title: Type.Optional(Type.String()),
      description: Type.Optional(Type.String()),
      inputSchema: Json,
      outputSchema: Type.Optional(Json),
      annotations: Type.Optional(Json),
    }),
  ),
});

export type ApprovedToolsFile = Static<typeof schema>;
