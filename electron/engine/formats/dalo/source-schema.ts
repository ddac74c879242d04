import { type Static, Type } from "@sinclair/typebox";
import { closed, oneOf } from "../closed-schema.ts";

const Text = Type.String();
const MaybeText = Type.Optional(Text);

const Selected = closed({ ref: Text, requirement: oneOf(["required", "recommended"]) });

const Catalog = closed({
  id: Text,
  url: Text,
  version: MaybeText,
  ref: MaybeText,
  skills: Type.Optional(Type.Array(Text)),
  priority: Type.Optional(Type.Integer()),
  namespace: MaybeText,
});

export const schema = closed({
  schema_version: Type.Optional(Type.Literal(1)),
  source: Type.Optional(closed({ id: MaybeText, name: MaybeText, kind: MaybeText })),
  selection: Type.Optional(closed({ plugins: Type.Optional(Type.Array(Selected)) })),
  catalog: Type.Optional(Type.Array(Catalog)),
});

export type SourceManifest = Static<typeof schema>;
