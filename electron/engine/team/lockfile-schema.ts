import { type Static, Type } from "@sinclair/typebox";
import { Summary } from "../trust/ledger-schema.ts";

const CLOSED = { additionalProperties: false };
const Text = Type.String({ maxLength: 1024, pattern: "^[^\\p{Cc}\\p{Cs}]*$" });
const entry = Type.Optional(Text);

/** A local path is relative to the workspace, and `/`-separated. */
const LockedOrigin = Type.Union([
  Type.Object(
    {
      type: Type.Literal("github"),
      repository: Text,
      repositoryId: Type.Optional(Type.Number()),
      ref: Type.Optional(Text),
      commit: Type.String({ pattern: "^[0-9a-f]{40}$" }),
      path: Text,
      entry,
    },
    CLOSED,
  ),
  Type.Object({ type: Type.Literal("bundled"), id: Text }, CLOSED),
  Type.Object({ type: Type.Literal("path"), path: Text, entry }, CLOSED),
  Type.Object({ type: Type.Literal("zip"), path: Text, folder: Text, entry }, CLOSED),
]);

const Locked = Type.Object(
  {
    format: Summary.properties.format,
    digest: Summary.properties.digest,
    origin: Type.Optional(LockedOrigin),
    executables: Type.Optional(Type.Array(Type.String({ pattern: "^\\P{Cs}*$" }))),
  },
  CLOSED,
);

export const schema = Type.Object(
  {
    version: Type.Literal(1),
    extensions: Type.Unsafe<Record<string, Locked>>({
      type: "object",
      additionalProperties: Locked,
    }),
  },
  CLOSED,
);

export type LockedOrigin = Static<typeof LockedOrigin>;
export type Locked = Static<typeof Locked>;
export type LockfileJson = Static<typeof schema>;
