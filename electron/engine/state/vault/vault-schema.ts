import { type Static, Type } from "@sinclair/typebox";

const Entry = Type.Object({
  /** Its `ledgerKey`. */
  extension: Type.String(),
  server: Type.String(),
  field: Type.String(),
  /** Names the key, which tells a wrong key from a damaged value. */
  keyId: Type.String(),
  /** Base64 of the nonce, the ciphertext and the tag. */
  encrypted: Type.String(),
});

export const schema = Type.Object({
  version: Type.Literal(1),
  workspace: Type.String(),
  entries: Type.Array(Entry),
});

export type VaultEntry = Static<typeof Entry>;
export type VaultFile = Static<typeof schema>;
