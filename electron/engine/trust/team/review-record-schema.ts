import { type Static, Type } from "@sinclair/typebox";

const CLOSED = { additionalProperties: false };
const Hash = Type.String({ pattern: "^[0-9a-f]{64}$" });
// A lone surrogate has no canonical form to sign.
const Text = Type.String({ pattern: "^\\P{Cs}*$" });
/** As `toISOString` writes it, so that two compare as text. */
export const Moment = Type.String({
  pattern: "^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{3}Z$",
});

export const schema = Type.Object(
  {
    version: Type.Union([Type.Literal(1), Type.Literal(2)]),
    kind: Type.Union([Type.Literal("skill"), Type.Literal("plugin")]),
    id: Text,
    digest: Hash,
    /** `packages` is the hash that also covers a server's packages. Version 1 has none. */
    boundaries: Type.Array(
      Type.Object({ id: Text, hash: Hash, packages: Type.Optional(Hash) }, CLOSED),
    ),
    name: Type.Optional(Type.String({ maxLength: 100, pattern: "^[^\\p{Cc}\\p{Cs}]+$" })),
    /** Version 1 has neither. */
    signedAt: Type.Optional(Moment),
    expiresAt: Type.Optional(Moment),
    publicKey: Type.String(),
    signature: Type.String(),
  },
  CLOSED,
);

export type ReviewRecord = Static<typeof schema>;
