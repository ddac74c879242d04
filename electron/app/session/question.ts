import type { Clutter } from "../../../shared/clutter.ts";
import type { AgentId, DeliveryPlan } from "../../../shared/delivery.ts";
import type { Permission } from "../../../shared/extension.ts";
import type { MoveQuestion } from "../../../shared/move.ts";
import type { Boundary, KeyChange } from "../../../shared/review.ts";
import type { Asker, CallQuestion, WithheldTool } from "../../../shared/runtime.ts";
import type { ReviewedSet, Reviewer } from "../../../shared/team.ts";

/** What the final yes is about. All of it comes from the bytes, none from the page. */
export interface ApprovalQuestion {
  /** `approve` adds boundaries to an extension that is enabled with these bytes. */
  action: "enable" | "approve" | "update" | "rollback" | "adopt";
  name: string;
  id: string;
  workspace: string;
  digest: string;
  fileCount: number;
  /** How many files differ from the approved version, if there is one. */
  changedFiles?: number;
  permissions: Permission[];
  /** The titles of the high-severity findings. */
  concerns: string[];
  boundaries: Boundary[];
  /** For a new version: those among them that were approved in another form. */
  changed?: string[];
  staysOff?: string[];
  /** The approved guards that it no longer declares. */
  endedGuards?: string[];
  /** The names of the guards among them that are to let calls through when they cannot answer. */
  failOpen: string[];
  /** The names of those that are to block calls then, and of the hooks that may say yes for the user. */
  failClosed?: string[];
  mayGrant?: string[];
  /** Each member among them that has a high-severity finding, and the reason given for it. */
  acceptedRisks: string[];
  /** For an update, or for what was fetched: where it comes from. */
  origin?: string;
  /** The repository or package alone, which several can share. */
  home?: string;
  replacesEdits: boolean;
  /** For an adoption: what moves. */
  steps?: string[];
  /** For an adoption: what stops protecting the user. */
  warnings?: string[];
  publisher?: string;
  /** The fingerprint of a key that a yes would trust. */
  newKey?: string;
  keyChange?: KeyChange;
}

/** One part for each plugin. Its action is `enable` where the package itself is approved. */
export interface RequirementsQuestion {
  action: "requirements";
  name: string;
  workspace: string;
  parts: ApprovalQuestion[];
}

/** Several extensions under one yes, or one together with the agents that it links. */
export interface TogetherQuestion {
  action: "together";
  workspace: string;
  parts: ApprovalQuestion[];
  links: LinkQuestion[];
  /** For an adoption: what becomes of the originals, and what it links. Never cut. */
  effects?: string[];
}

export interface ToolsQuestion {
  action: "approve-tools";
  id: string;
  server: string;
  tools: { name: string; change: WithheldTool["change"] }[];
  /** What is withheld, in words. Absent when only `asks` changes. */
  amount?: string;
  asks?: Asker;
  hash: string;
}

export interface RulesQuestion {
  action: "approve-rules";
  name: string;
  workspace: string;
  loosens: string[];
  digest: string;
}

export interface EditQuestion {
  action: "loosen-rules";
  summary: string;
  file: string;
}

export interface LinkQuestion {
  action: "link";
  agent: AgentId;
  workspace: string;
  plan: DeliveryPlan;
}

export interface ReviewerQuestion {
  action: "trust-reviewer";
  reviewer: Reviewer;
  workspace: string;
}

export interface ReviewedSetQuestion {
  action: "enable-reviewed";
  set: ReviewedSet;
  /** The fingerprints of publishers' keys that a yes would trust. */
  publishers: string[];
  workspace: string;
}

export interface SigningQuestion {
  action: "sign-review";
  name: string;
  digest: string;
  boundaries: string[];
  fingerprint: string;
  expiresAt?: string;
}

export interface KeyQuestion {
  action: "make-key";
  path: string;
}

export interface PackageSigningQuestion {
  action: "sign-package";
  folder: string;
  publisher?: string;
  fingerprint: string;
}

export interface WithdrawalQuestion {
  action: "withdraw-review";
  id: string;
  fingerprint: string;
}

export interface RecoveryQuestion {
  action: "recover";
  enables: { name: string; digest: string; boundaries: string[] }[];
}

export interface PruneQuestion {
  action: "prune";
  clutter: Clutter;
}

export interface UndoAdoptionQuestion {
  action: "undo-adoption";
  names: string[];
  steps: string[];
}

export type Question =
  | (MoveQuestion & { action: "move" })
  | UndoAdoptionQuestion
  | PruneQuestion
  | ReviewerQuestion
  | ReviewedSetQuestion
  | SigningQuestion
  | KeyQuestion
  | PackageSigningQuestion
  | WithdrawalQuestion
  | RecoveryQuestion
  | LinkQuestion
  | ApprovalQuestion
  | RequirementsQuestion
  | TogetherQuestion
  | ToolsQuestion
  | RulesQuestion
  | EditQuestion
  | (CallQuestion & { action: "agent-call" | "test-call" | "run-call" });
