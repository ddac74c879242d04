import { Refusal } from "../../../../shared/failure.ts";
import { byteSize, count } from "../../../../shared/wording.ts";
import { TREE_PROFILE } from "../../base/snapshot/profile.ts";

const MAX_PACKAGES = 3000;

export function tooMuch(limit: string): Refusal {
  return new Refusal(
    "limit-exceeded",
    `Its dependencies come to more than ${limit}, which is the limit.`,
    "Ask its author to bundle it, or to depend on less.",
  );
}

export function assertFewEnough(packages: number): void {
  if (packages > MAX_PACKAGES) {
    throw tooMuch(count(MAX_PACKAGES, "package"));
  }
}

export function assertSmallEnough({ files, bytes }: { files: number; bytes: number }): void {
  if (files > TREE_PROFILE.files) {
    throw tooMuch(count(TREE_PROFILE.files, "file"));
  }
  if (bytes > TREE_PROFILE.totalBytes) {
    throw tooMuch(byteSize(TREE_PROFILE.totalBytes));
  }
}
