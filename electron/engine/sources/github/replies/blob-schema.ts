import { type Static, Type } from "@sinclair/typebox";

export const schema = Type.Object({ content: Type.String() });

export type BlobReply = Static<typeof schema>;
