import { type TArray, type TSchema, type TUnsafe, Type } from "@sinclair/typebox";
import { AGENT_IDS } from "../delivery.ts";

export const closed = { additionalProperties: false };
export const Text = Type.String({ maxLength: 4096 });
export const Hash = Type.String({ pattern: "^[0-9a-f]{64}$" });
const Kind = Type.Union([Type.Literal("skill"), Type.Literal("plugin")]);
export const Nothing = Type.Object({}, closed);
export const Ref = Type.Object({ kind: Kind, id: Text }, closed);
export const Key = Type.Object({ fingerprint: Hash }, closed);
export const ServerRef = Type.Object({ ref: Ref, server: Text }, closed);
export const LongText = Type.String({ maxLength: 1_000_000 });
export const Answers = Type.Array(Type.Object({ id: Text, hash: Hash }, closed), {
  maxItems: 1024,
});
const Paths = Type.Array(Text, { maxItems: 64 });
const CodeAccess = Type.Object(
  {
    confined: Type.Boolean(),
    network: Type.Boolean(),
    hosts: Type.Optional(Type.Array(Text, { maxItems: 64 })),
    read: Paths,
    write: Paths,
  },
  closed,
);
export const ApprovalAnswers = Type.Array(
  Type.Object(
    {
      id: Text,
      hash: Hash,
      failOpen: Type.Optional(Type.Boolean()),
      failClosed: Type.Optional(Type.Boolean()),
      mayGrant: Type.Optional(Type.Boolean()),
      acceptRisk: Type.Optional(Text),
      access: Type.Optional(CodeAccess),
    },
    closed,
  ),
  { maxItems: 1024 },
);

/** As many as a workspace can hold. */
export function several<Item extends TSchema>(item: Item): TArray<Item> {
  return Type.Array(item, { minItems: 1, maxItems: 2000 });
}

/** Agents that were found on this computer, to link under the same yes. Linked ones are ignored. */
export const AgentsToLink = Type.Optional(
  Type.Array(oneOf(AGENT_IDS), { maxItems: AGENT_IDS.length }),
);

export function oneOf<Word extends string>(words: readonly Word[]): TUnsafe<Word> {
  return Type.Unsafe<Word>(Type.Union(words.map((word) => Type.Literal(word))));
}
