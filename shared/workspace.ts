import type { ExtensionRef } from "./extension.ts";
import type { Failure } from "./failure.ts";
import type { FormatId } from "./format-id.ts";
import type { PartsOff } from "./parts-off.ts";
import type { Selection } from "./requirements.ts";

export interface WorkspaceInfo {
  /** The real path, which approvals are keyed by. */
  root: string;
  name: string;
  personal: boolean;
  /** For a git worktree: the folder of the project whose approvals it shares. */
  worktreeOf?: string;
}

export type Status = "disabled" | "enabled" | "changed" | "invalid" | "missing";

/** One row of a workspace's list. */
export interface Installed extends ExtensionRef {
  format: FormatId;
  name: string;
  description: string;
  version?: string;
  /** The format's own name for it. */
  identity?: string;
  status: Status;
  /** Only for a composite plugin. Unless it is `selected`, it is out of service even while enabled. */
  standing?: Selection;
  /** Of the installed bytes. Null when they are missing or cannot be read. */
  digest: string | null;
  /** The digest last approved, whose sealed copy can be restored. */
  approvedDigest?: string;
  /** The approved digest that the last update replaced, which can be rolled back to. */
  previousDigest?: string;
  /** Relative to the workspace. */
  location: string;
  /** The entry of a settings file that names it, and whether those settings switch it off. */
  declared?: { spec: string; file: string; switchedOff: boolean };
  /** Set on an enabled, declared module that does not run: its code, with its options, is not approved. */
  awaitsTrust?: boolean;
  /** In the window, for an enabled one: what is not approved. Absent until that is worked out. */
  partsOff?: PartsOff;
  /** Set where `location` is the user's own file or folder, which is never moved or replaced. */
  inPlace?: boolean;
  /** Set while it is out of service, and Personal has one of its id enabled: whether that serves here. */
  namesake?: string;
  /** Why it is invalid, or why a declared one is missing. */
  error?: Failure;
}

export interface TrustedPublisher {
  fingerprint: string;
  /** As the manifest gave it when the key was trusted. The key proves nothing about the name. */
  name: string;
  trustedAt: string;
}

export interface TrashEntry extends ExtensionRef {
  entry: string;
  name: string;
  /** `replaced`: files that made way for an update, or for the approved version. */
  reason: "removed" | "replaced";
  trashedAt: string;
}

export const JOURNAL_KINDS = [
  "imported",
  "enabled",
  "updated",
  "disabled",
  "removed",
  "restored",
  "recovered",
  "commands-accepted",
  "boundary-approved",
  "boundary-revoked",
  "risk-accepted",
  "selected",
  "unselected",
  "declined",
  "undeclined",
  "publisher-trusted",
  "publisher-revoked",
  "review-signed",
  "review-withdrawn",
  "reviewer-trusted",
  "reviewer-revoked",
  "credential-set",
  "credential-cleared",
  "setting-changed",
  "tools-pinned",
  "rules-approved",
  "rules-revoked",
  "rules-edited",
  "call-approved",
  "linked",
  "unlinked",
  "adopted",
  "adoption-undone",
  "moved",
  "undone",
  "pruned",
  "refused",
] as const;

export type JournalKind = (typeof JOURNAL_KINDS)[number];

/** Names, hashes and a person's stated reasons: never a prompt, a file's body or a secret. */
export interface JournalDetail {
  /** `skill:<id>` or `plugin:<id>`. */
  extension?: string;
  digest?: string;
  boundary?: string;
  hash?: string;
  /** The command hash that was given. `hash` is then the package's own. */
  acceptedHash?: string;
  version?: string;
  /** The names of a package's permissions, separated by spaces. */
  scopes?: string;
  agent?: string;
  /** `fail-open`, for a guard that was approved so. For a command hash, what asked for it. */
  policy?: string;
  publisher?: string;
  fingerprint?: string;
  /** Set when an approval accepted a changed or dropped signing key. */
  previousFingerprint?: string;
  /** The name of a credential field, of a tool, or of a rules file. */
  field?: string;
  tool?: string;
  file?: string;
  /** The rule id of a decline, and the reason given for it or for accepting a risk. */
  rule?: string;
  reason?: string;
  /** Where a project was before it moved. */
  from?: string;
  /** What was attempted, and for a refusal the error code. */
  action?: string;
  code?: string;
}

export interface JournalEvent {
  schema: 1;
  ts: string;
  kind: JournalKind;
  workspace: string;
  /** Tells apart the projects that have had this path, and stays when one moves. */
  project?: string;
  detail: JournalDetail;
}

export function refKey({ kind, id }: ExtensionRef): string {
  return `${kind}:${id}`;
}
