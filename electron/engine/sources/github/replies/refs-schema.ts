import { type Static, Type } from "@sinclair/typebox";

export const schema = Type.Array(Type.Object({ ref: Type.String() }));

export type RefsReply = Static<typeof schema>;
