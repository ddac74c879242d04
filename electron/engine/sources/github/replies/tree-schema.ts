import { type Static, Type } from "@sinclair/typebox";
import { OBJECT_ID } from "../names.ts";

const place = { path: Type.String(), sha: Type.String({ pattern: OBJECT_ID.source }) };

const entry = Type.Union([
  Type.Object({
    ...place,
    mode: Type.Union([Type.Literal("100644"), Type.Literal("100755"), Type.Literal("120000")]),
    size: Type.Integer({ minimum: 0 }),
  }),
  Type.Object({ ...place, mode: Type.Union([Type.Literal("040000"), Type.Literal("160000")]) }),
]);

export const schema = Type.Object({ truncated: Type.Boolean(), tree: Type.Array(entry) });

export type GitEntry = Static<typeof entry>;

export type TreeReply = Static<typeof schema>;
