import { type Static, Type } from "@sinclair/typebox";
import { ASKERS, TEXT_KINDS } from "../../../shared/runtime.ts";

const Json = Type.Record(Type.String(), Type.Unknown());

export const schema = Type.Object({
  version: Type.Union([Type.Literal(1), Type.Literal(2)]),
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
      icons: Type.Optional(Type.Array(Type.Unknown())),
      _meta: Type.Optional(Json),
    }),
  ),
  /** Absent for a list that was approved as version 1, whose tools have no icons or `_meta`. */
  texts: Type.Optional(
    Type.Array(
      Type.Object({
        kind: Type.Union(TEXT_KINDS.map((kind) => Type.Literal(kind))),
        name: Type.String(),
        definition: Json,
      }),
    ),
  ),
  asks: Type.Optional(Type.Union(ASKERS.map((asker) => Type.Literal(asker)))),
  always: Type.Optional(Type.Array(Type.String())),
});

export type ApprovedToolsFile = Static<typeof schema>;
