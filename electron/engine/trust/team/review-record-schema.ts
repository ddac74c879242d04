import { type Static, Type } from "@sinclair/typebox";

const CLOSED = { additionalProperties: false };
const Hash = Type.String({ pattern: "^[0-9a-f]{64}$" });
// A lone surrogate has no canonical form to sign.
const Text = Type.String({ pattern: "^\\P{Cs}*$" });

export const schema = Type.Object(
  {
    version: Type.Literal(1),
    kind: Type.Union([Type.Literal("skill"), Type.Literal("plugin")]),
    id: Text,
    digest: Hash,
    boundaries: Type.Array(Type.Object({ id: Text, hash: Hash }, CLOSED)),
    name: Type.Optional(Type.String({ maxLength: 100, pattern: "^[^\\p{Cc}\\p{Cs}]+$" })),
    publicKey: Type.String(),
    signature: Type.String(),
  },
  CLOSED,
);

export type ReviewRecord = Static<typeof schema>;
