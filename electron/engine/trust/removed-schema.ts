import { type Static, Type } from "@sinclair/typebox";
import { schema as ledger } from "../state/ledger-schema.ts";
import { schema as vault } from "../state/vault/vault-schema.ts";
import type { LockEntry } from "./team/lockfile.ts";

export const schema = Type.Object({
  version: Type.Literal(2),
  /** Where the workspace was then. */
  root: Type.String(),
  /** Of the files as they were removed. Null when they could not be read. */
  digest: Type.Union([Type.String(), Type.Null()]),
  record: Type.Optional(ledger.properties.extensions.items),
  /** As the vault had them: encrypted, for this workspace and extension alone. */
  credentials: vault.properties.entries,
  locked: Type.Optional(Type.Unsafe<LockEntry>(Type.Object({ digest: Type.String() }))),
  /** Its entries in CodeWork settings. */
  declarations: Type.Array(Type.Unknown()),
});

export type Removed = Static<typeof schema>;
