import { type Static, Type } from "@sinclair/typebox";

export const schema = Type.Object({
  version: Type.Literal(2),
  /** By an extension's `ledgerKey`, the hashes of its boundaries. */
  extensions: Type.Record(Type.String(), Type.Array(Type.String())),
});

export type LeftOffFile = Static<typeof schema>;
