import { type Static, Type } from "@sinclair/typebox";

export const schema = Type.Object({
  id: Type.Integer({ minimum: 1, maximum: Number.MAX_SAFE_INTEGER }),
  full_name: Type.String(),
  default_branch: Type.String(),
  archived: Type.Optional(Type.Boolean()),
  private: Type.Optional(Type.Boolean()),
});

export type RepositoryReply = Static<typeof schema>;
