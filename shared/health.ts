import type { Failure } from "./failure.ts";
import type { Hint } from "./hint.ts";

export interface Check {
  /** Such as `vault`, or `extension/plugin:notes` where there is one for each thing. */
  id: string;
  /** `failed`: something is broken or out of service. `warning`: a step is left to take. */
  status: "ok" | "warning" | "failed";
  message: string;
  hint?: Hint;
}

export interface Diagnosis {
  checks: Check[];
  /** A sentence for each thing that a repair did. Absent unless one was asked for. */
  fixed?: string[];
}

export interface Verdict {
  /** What was compared, such as "3 enabled extensions". */
  covered: string;
  faults: { extension?: string; message: string }[];
  /** Absent when the workspace passed. */
  failure?: Failure;
}
