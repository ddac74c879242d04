export type Verdict = "allow" | "ask" | "deny";

/** One thing that Plugseal is about to do on an agent's or an extension's behalf. */
export type Operation =
  /** Paths are absolute and real. */
  | { type: "read"; path: string }
  | { type: "edit"; path: string }
  | { type: "bash"; command: string }
  /** Handing over a skill's text. */
  | { type: "skill"; name: string }
  /** Without `tool`, the server's start, which its approved boundary allows unless a rule denies. */
  | { type: "mcp"; extension: string; server: string; tool?: string }
  | { type: "connect"; url: string };

export interface Rule {
  verdict: Verdict;
  /** Such as `permission.bash`, `sandbox_mode` or `deny`. */
  key: string;
  pattern?: string;
  origin: "default" | "flag" | "user" | "project";
  file?: string;
  note?: string;
}

export interface Decision {
  verdict: Verdict;
  /** The rule that decided. */
  rule: Rule;
  /** The same in one sentence. */
  reason: string;
  /** Unless allowed: the next step, such as the rule that would allow it and where that goes. */
  remedy?: string;
}
