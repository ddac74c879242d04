import { Type } from "@sinclair/typebox";
import type { LockfileState } from "../ipc-results.ts";
import type { LockInstall, LockReport, ReviewedSet, Reviewer } from "../team.ts";
import { Answers, closed, Hash, Key, Nothing, Ref, Text } from "./inputs.ts";
import { call, changes } from "./row.ts";

export const teamRows = {
  getLockfile: call(Nothing).gives<LockfileState | null>(),
  writeLockfile: changes(Nothing).gives<LockReport>(),
  /** Brings in what the lockfile names, disabled. */
  restoreLocked: changes(Nothing).gives<LockInstall>(),
  listReviewers: call(Nothing).gives<Reviewer[]>(),
  /** Raises the native confirmation. */
  trustReviewer: changes(Key).gives<"trusted" | "cancelled">(),
  /** Gives what was disabled with it. */
  revokeReviewer: changes(Key).gives<string[]>(),
  getReviewedSet: call(Key).gives<ReviewedSet>(),
  /** Raises the native confirmation. `hash` is that of the set on screen. */
  enableReviewed: changes(Type.Object({ fingerprint: Hash, hash: Hash }, closed)).gives<
    "enabled" | "cancelled"
  >(),
  /** Raises the native confirmation, and signs with the default key. Gives the record's file. */
  signReview: changes(
    Type.Object(
      { ref: Ref, digest: Hash, boundaries: Answers, expires: Type.Optional(Text) },
      closed,
    ),
  ).gives<string | null>(),
  /** Raises the native confirmation, and signs with the default key. Gives the withdrawal's file. */
  withdrawReview: changes(Type.Object({ ref: Ref }, closed)).gives<string | null>(),
};
