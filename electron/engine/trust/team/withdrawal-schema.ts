import { type Static, Type } from "@sinclair/typebox";
import { Moment, schema as review } from "./review-record-schema.ts";

const { kind, id, digest, publicKey, signature } = review.properties;

/** Ends the reviews of one extension that a key had signed by then. */
export const schema = Type.Object(
  {
    version: Type.Literal(2),
    kind,
    id,
    /** Without one, the reviews of every version end. */
    digest: Type.Optional(digest),
    withdrawnAt: Moment,
    publicKey,
    signature,
  },
  { additionalProperties: false },
);

export type Withdrawal = Static<typeof schema>;
