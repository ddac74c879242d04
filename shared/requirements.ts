import type { Mapping } from "./delivery.ts";
import type { Extension, ExtensionRef } from "./extension.ts";
import type { Failure } from "./failure.ts";
import type { Hint } from "./hint.ts";
import type { Boundary, Review } from "./review.ts";

/** Only what is `selected` is served and delivered. Of several that apply, the first here counts. */
export type SelectionState = "shadowed" | "declined" | "unselected" | "blocked" | "selected";

/** Who wants a plugin: its source, this user, or a selected plugin that requires it. */
export type SelectionOrigin = "source" | "local" | "dependency";

export interface Decline {
  ruleId: string;
  reason: string;
  declinedAt: string;
}

export interface SelectionReason {
  code:
    | "shadowed"
    | "declined"
    | "unselected"
    | "cycle"
    | "dependency-missing"
    | "dependency-ambiguous"
    | "dependency-shadowed"
    | "dependency-declined"
    | "dependency-blocked"
    | "dependency-inactive"
    | "member-inactive";
  message: string;
  /** The next step. */
  hint: Hint;
}

/** Where a composite plugin stands among the others of its workspace. It never stands in for an approval. */
export interface Selection {
  state: SelectionState;
  origins: SelectionOrigin[];
  /** Empty when it is `selected`. */
  reasons: SelectionReason[];
  declined?: Decline;
}

/** The id of the question about a plugin's digest. No boundary has it. */
export const PACKAGE = "package";

/** One thing to say yes or no to. */
export interface PartQuestion {
  /** `plugin:<id>`. */
  extension: string;
  /** `package`, or a boundary's id. */
  id: string;
  /** The digest, or the boundary's hash. */
  hash: string;
  approved: boolean;
  /** Absent for the package. */
  boundary?: Boundary;
  /** The ids of the same plugin's questions that must be approved with it or before it. */
  needs: string[];
  /** Why it cannot be approved on this machine, as for a hook whose tool could not run. */
  obstacle?: string;
  /** What it becomes in Claude Code and in Codex. */
  mappings: Mapping[];
}

export interface RequiredPlugin extends ExtensionRef {
  identity?: string;
  standing?: Selection;
  /** Absent when it cannot be read. `error` then says why. */
  review?: Review;
  error?: Failure;
  /** In the order to ask them. None for a plugin that is declined or shadowed. */
  questions: PartQuestion[];
  /** Its instruction packs. They are shown, and are enabled on their own. */
  instructions: Boundary[];
}

/** A requirement that no one installed plugin meets. */
export interface Unresolved {
  /** `plugin:<id>`. */
  extension: string;
  requires: string;
  optional: boolean;
  problem: "missing" | "ambiguous";
}

/** A plugin and all that it requires, directly or not. */
export interface Requirements {
  /** `plugin:<id>`. It is the first of `plugins`. */
  root: string;
  plugins: RequiredPlugin[];
  unresolved: Unresolved[];
}

/** A yes to one question, with the hash that was shown. */
export interface PartAnswer extends Pick<PartQuestion, "extension" | "id" | "hash"> {
  /** Why a boundary that has `risks` is approved all the same. */
  acceptRisk?: string;
}

/** Such a boundary is never offered along with others: it has its own enable. */
export function isInstructionPack(
  { contributions }: Pick<Extension, "contributions">,
  boundary: string,
): boolean {
  return contributions.some((each) => each.kind === "instructions" && each.boundary === boundary);
}

export function pendingQuestions({ plugins }: Requirements): PartQuestion[] {
  return plugins.flatMap(({ questions }) => questions).filter(({ approved }) => !approved);
}
