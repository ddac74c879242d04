import type { ErrorCode } from "../../../../shared/failure.ts";

const LASTING: ErrorCode[] = ["invalid-source", "limit-exceeded", "unsafe-path"];

/** Trying again would not help. Any other failure must not end in a server that is not sealed. */
export function isLasting({ code }: { code: ErrorCode }): boolean {
  return LASTING.includes(code);
}
