import type { Hint } from "./hint.ts";

/** Every reason for which Plugseal says no. Scripts match on these, so only add to them. */
export type ErrorCode =
  | "usage"
  | "not-found"
  | "ambiguous-id"
  | "unsupported-format"
  | "invalid-package"
  | "invalid-signature"
  | "needs-folder"
  | "limit-exceeded"
  | "unsafe-path"
  | "source-changed"
  | "invalid-source"
  | "invalid-archive"
  | "offline"
  | "timeout"
  | "rate-limited"
  | "remote-refused"
  | "remote-fault"
  | "tampered"
  | "origin-moved"
  | "no-origin"
  | "local-edits"
  | "check-failed"
  | "name-taken"
  | "preview-expired"
  | "approval-required"
  | "digest-mismatch"
  | "boundary-mismatch"
  | "command-mismatch"
  | "requirement-unmet"
  | "risk-not-accepted"
  | "publisher-untrusted"
  | "reviewer-untrusted"
  | "invalid-lockfile"
  | "declined"
  | "cancelled"
  | "not-verified"
  | "nothing-to-verify"
  | "no-sealed-copy"
  | "invalid-key"
  | "key-in-package"
  | "denied"
  | "needs-approval"
  | "policy-restricted"
  | "no-keyring"
  | "vault-locked"
  | "credential-missing"
  | "sign-in-needed"
  | "server-failed"
  | "tool-withheld"
  | "tool-failed"
  | "program-failed"
  | "build-failed"
  | "invalid-input"
  | "invalid-config"
  | "delivery-conflict"
  | "delivery-edited"
  | "delivery-tracked"
  | "restart-needed"
  | "personal-namesake"
  | "state-unreadable"
  | "state-too-new"
  | "busy"
  | "interrupted"
  | "file-system"
  | "app-unavailable"
  | "internal";

/** One thing that is wrong with, or worth knowing about, a package. */
export interface Problem {
  /** Relative to the package. */
  file: string;
  /** Such as `agents[0].tools`. Absent when the whole file is meant. */
  field?: string;
  line?: number;
  message: string;
  fix: Hint;
}

/** An error as data, as it crosses IPC and `--json`. */
export interface Failure {
  code: ErrorCode;
  message: string;
  /** The next step. */
  hint: Hint;
  problems?: Problem[];
}

/** The extension and bytes that a refusal concerns, for the journal. */
export interface RefusalSubject {
  extension?: string;
  digest?: string;
  boundary?: string;
  hash?: string;
  acceptedHash?: string;
  tool?: string;
  fingerprint?: string;
}

/** A deliberate no. Anything else that is thrown is a fault of the system or a bug. */
export class Refusal extends Error {
  override readonly name: string = "Refusal";
  readonly code: ErrorCode;
  readonly hint: Hint;
  readonly problems: Problem[];
  subject: RefusalSubject = {};

  constructor(code: ErrorCode, message: string, hint: Hint, problems: Problem[] = []) {
    super(message);
    this.code = code;
    this.hint = hint;
    this.problems = problems;
  }

  static from({ code, message, hint, problems }: Failure): Refusal {
    return new Refusal(code, message, hint, problems);
  }

  about(subject: RefusalSubject): this {
    this.subject = { ...subject, ...this.subject };
    return this;
  }

  toFailure(): Failure {
    const failure = { code: this.code, message: this.message, hint: this.hint };
    return this.problems.length > 0 ? { ...failure, problems: this.problems } : failure;
  }
}

/** Where a problem is, such as `plugin.json: agents[0].tools` or `SKILL.md:3`. */
export function problemPlace({ file, field, line }: Problem): string {
  const place = line === undefined ? file : `${file}:${line}`;
  return field === undefined ? place : `${place}: ${field}`;
}

/** One refusal for everything that is wrong with a package. Its message leads with the first. */
export function refuseProblems(code: ErrorCode, problems: Problem[]): Refusal {
  const [first, ...others] = problems;
  if (first === undefined) {
    throw new Error("A refusal needs at least one problem.");
  }
  const more = others.length > 0 ? ` (and ${others.length} more)` : "";
  return new Refusal(code, `${problemPlace(first)}: ${first.message}${more}`, first.fix, problems);
}
