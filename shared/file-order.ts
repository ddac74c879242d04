import type { FileRole, ReviewedFile } from "./review.ts";

export const ROLE_ORDER: Record<FileRole, number> = { loaded: 0, run: 1, referred: 2, rest: 3 };

/** Those that the agent loads or runs come first. */
export function filesByRole(files: ReviewedFile[]): ReviewedFile[] {
  return files.toSorted((a, b) => ROLE_ORDER[a.role] - ROLE_ORDER[b.role]);
}
