import {
  type Static,
  type TNull,
  type TOptional,
  type TSchema,
  type TUnion,
  Type,
} from "@sinclair/typebox";

function maybe<Schema extends TSchema>(value: Schema): TOptional<TUnion<[Schema, TNull]>> {
  return Type.Optional(Type.Union([value, Type.Null()]));
}

const item = Type.Object({
  full_name: Type.String(),
  description: maybe(Type.String()),
  stargazers_count: maybe(Type.Integer({ minimum: 0 })),
  pushed_at: maybe(Type.String()),
  license: maybe(Type.Object({ spdx_id: maybe(Type.String()) })),
  archived: maybe(Type.Boolean()),
  fork: maybe(Type.Boolean()),
});

export const schema = Type.Object({
  total_count: Type.Integer({ minimum: 0 }),
  items: Type.Array(item),
});

export type SearchItem = Static<typeof item>;

export type SearchReply = Static<typeof schema>;
