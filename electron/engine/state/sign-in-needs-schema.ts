import { type Static, Type } from "@sinclair/typebox";

const Need = Type.Object({
  /** Its `ledgerKey`. */
  extension: Type.String(),
  server: Type.String(),
  why: Type.Union([Type.Literal("missing"), Type.Literal("expired"), Type.Literal("too-narrow")]),
  /** Set if even the handshake was turned down, so that one which passes ends the need. */
  atStart: Type.Boolean(),
  /** The scopes that the server asked for. */
  scope: Type.Optional(Type.String()),
});

export const schema = Type.Object({ version: Type.Literal(2), needs: Type.Array(Need) });

export type SignInNeed = Static<typeof Need>;
export type SignInNeedsFile = Static<typeof schema>;
