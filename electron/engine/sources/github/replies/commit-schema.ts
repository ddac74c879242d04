import { type Static, Type } from "@sinclair/typebox";
import { OBJECT_ID } from "../names.ts";

const sha = Type.String({ pattern: OBJECT_ID.source });

export const schema = Type.Object({ sha, commit: Type.Object({ tree: Type.Object({ sha }) }) });

export type CommitReply = Static<typeof schema>;
