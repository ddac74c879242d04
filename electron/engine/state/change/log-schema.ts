import { type Static, Type } from "@sinclair/typebox";
import { SwitchReceipt } from "../switch-schema.ts";

const Header = Type.Object({
  kind: Type.Literal("begin"),
  version: Type.Literal(1),
  workspace: Type.String(),
});

/** Each is written before it is done, so it may not have happened. */
const Step = Type.Union([
  Type.Object({
    kind: Type.Literal("placed"),
    staged: Type.String(),
    path: Type.String(),
    digest: Type.String(),
  }),
  Type.Object({ kind: Type.Literal("untrashed"), from: Type.String(), to: Type.String() }),
  Type.Object({ kind: Type.Literal("trashed"), from: Type.String(), to: Type.String() }),
  Type.Object({ kind: Type.Literal("moved"), from: Type.String(), to: Type.String() }),
  Type.Object({
    kind: Type.Literal("switched"),
    file: Type.String(),
    syntax: Type.Union([Type.Literal("json"), Type.Literal("toml")]),
    path: Type.Array(Type.String()),
    /** How to put it back as it stood. */
    receipt: SwitchReceipt,
    followLink: Type.Boolean(),
  }),
  Type.Object({ kind: Type.Literal("unlinked"), path: Type.String(), target: Type.String() }),
  Type.Object({ kind: Type.Literal("made-folder"), path: Type.String() }),
  Type.Object({
    kind: Type.Literal("rewritten"),
    path: Type.String(),
    /** Absent when there was no file. */
    before: Type.Optional(Type.String()),
    afterHash: Type.String(),
  }),
]);

/** A step that only its own process can take back. After a crash, all that came before it stays. */
const Unlogged = Type.Object({ kind: Type.Literal("unlogged") });

/** The change has committed if the ledger's file has this hash. */
const Committing = Type.Object({ kind: Type.Literal("committing"), ledgerHash: Type.String() });

export const schema = Type.Union([Header, Step, Unlogged, Committing]);

export type Step = Static<typeof Step>;
export type LogLine = Static<typeof schema>;
