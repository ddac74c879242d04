import { Type } from "@sinclair/typebox";
import type { Clutter } from "../clutter.ts";
import type { UpdateCheck } from "../discovery.ts";
import type { Outcome } from "../ipc-bridge.ts";
import type {
  Activated,
  BoundarySupport,
  RequirementsPreview,
  UpdatePreview,
} from "../ipc-results.ts";
import { LONGEST_QUERY, type PackageSearch } from "../package-search.ts";
import type { FileChange, FileContent, FileDiff, Review } from "../review.ts";
import type { Installed, TrashEntry } from "../workspace.ts";
import {
  AgentsToLink,
  ApprovalAnswers,
  closed,
  Hash,
  Key,
  Nothing,
  Ref,
  several,
  Text,
} from "./inputs.ts";
import { call, changes } from "./row.ts";

const Refs = Type.Object({ refs: several(Ref) }, closed);
const ReviewedPath = Type.Object({ digest: Hash, path: Text }, closed);
/** What is ticked of one plugin. `digest` is the tick for the package itself. */
const PluginTicks = Type.Object(
  { ref: Ref, digest: Type.Optional(Hash), boundaries: ApprovalAnswers },
  closed,
);
const UpdateSource = Type.Union([
  /** Where it came from. */
  Type.Object({ type: Type.Literal("origin") }, closed),
  /** A rollback to the version that the last update replaced. */
  Type.Object({ type: Type.Literal("previous") }, closed),
  /** A new origin. `folder` raises the folder dialog. */
  Type.Object({ type: Type.Literal("folder") }, closed),
  Type.Object({ type: Type.Literal("remote"), source: Text }, closed),
]);

export const extensionRows = {
  /** Only reads. */
  checkUpdates: call(Nothing).gives<UpdateCheck[]>(),
  /** One set, as with `preview`. A new origin is for one extension. */
  previewUpdates: call(Type.Object({ refs: several(Ref), from: UpdateSource }, closed)).gives<
    Outcome<UpdatePreview>[] | null
  >(),
  /** Raises one native confirmation, for all or none. A cancelled one leaves the tokens valid. */
  applyUpdates: changes(
    Type.Object(
      {
        updates: several(
          Type.Object(
            { token: Text, boundaries: ApprovalAnswers, replaceEdits: Type.Boolean() },
            closed,
          ),
        ),
      },
      closed,
    ),
  ).gives<"updated" | "cancelled">(),

  review: call(Ref).gives<Review>(),
  /** For what cannot be reviewed: how it differs from what was approved. `diffFile` takes `digest`. */
  compareBroken: call(Ref).gives<{ digest: string; files: FileChange[] } | null>(),
  /** Serves the bytes of an open preview or of a recent review, never the disk. */
  readFile: call(ReviewedPath).gives<FileContent>(),
  /** Searches the same bytes for plain text, in any letter case. */
  searchFiles: call(
    Type.Object(
      { digest: Hash, query: Type.String({ minLength: 1, maxLength: LONGEST_QUERY }) },
      closed,
    ),
  ).gives<PackageSearch>(),
  /** `against: "installed"` gives the diffs of `localEdits`. */
  diffFile: call(
    Type.Object(
      { digest: Hash, path: Text, against: Type.Optional(Type.Literal("installed")) },
      closed,
    ),
  ).gives<FileDiff>(),
  describeBoundaries: call(Type.Object({ digest: Hash }, closed)).gives<BoundarySupport[]>(),

  previewRequirements: call(Ref).gives<RequirementsPreview>(),
  /** Raises the native confirmation. A cancelled one leaves the token valid. */
  approveRequirements: changes(
    Type.Object(
      { token: Text, plugins: Type.Array(PluginTicks, { minItems: 1, maxItems: 1024 }) },
      closed,
    ),
  ).gives<"approved" | "cancelled">(),
  select: changes(Ref).gives<null>(),
  unselect: changes(Ref).gives<null>(),
  decline: changes(Type.Object({ ref: Ref, ruleId: Text, reason: Text }, closed)).gives<null>(),
  undecline: changes(Ref).gives<null>(),

  /**
   * Raises one native confirmation, for all or none. Also approves more boundaries of an enabled
   * extension.
   */
  enable: changes(
    Type.Object(
      {
        extensions: several(
          Type.Object({ ref: Ref, digest: Hash, boundaries: ApprovalAnswers }, closed),
        ),
        link: AgentsToLink,
      },
      closed,
    ),
  ).gives<Activated | null>(),
  disable: changes(Refs).gives<null>(),
  revokeBoundary: changes(Type.Object({ ref: Ref, boundary: Text }, closed)).gives<null>(),
  /** Puts the sealed copy back. Edited files go to the trash. */
  restore: changes(Ref).gives<TrashEntry | null>(),
  /** Gives what went to the trash. */
  remove: changes(Refs).gives<TrashEntry[]>(),
  /** Raises the native confirmation if any would be enabled again. Null when that is cancelled. */
  recover: changes(Type.Object({ entries: several(Text) }, closed)).gives<Installed[] | null>(),
  /** Deletes unused sealed copies and old trash, after a native confirmation. Gives what was deleted. Null when the person said no. */
  prune: changes(Nothing).gives<Clutter | null>(),
  revokePublisher: changes(Key).gives<null>(),
  showFolder: call(Ref).gives<null>(),
  showLedger: call(Nothing).gives<null>(),
};
