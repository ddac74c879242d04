import { type Static, Type } from "@sinclair/typebox";

export const schema = Type.Object({ status: Type.String() });

export type ComparisonReply = Static<typeof schema>;
