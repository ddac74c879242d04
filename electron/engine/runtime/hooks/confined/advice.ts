import { type Hint, hintText } from "../../../../../shared/hint.ts";
import { partName } from "../../../../../shared/part-names.ts";
import { hintFor, stepFor } from "../../confinement/approved-code.ts";
import type { Ended } from "../verdict.ts";
import { codeOf, type Owner } from "./owner.ts";

function advice({ id, boundary }: Owner, step: Hint): string {
  return `From Plugseal, about the ${partName(boundary)} of ${id}, for the user to decide. ${hintText(step)}`;
}

export function adviceOnExports(owner: Owner): string {
  const text = "may put only plain variables into CLAUDE_ENV_FILE, so other lines were left out";
  return advice(owner, stepFor(codeOf(owner), { text, words: ["--unconfined"] }));
}

/**
 * The cause and the step, if what a hook said as it failed points at its confinement. Status 2 is
 * a guard's own refusal, but also a shell's when it cannot write a file.
 */
export function adviceOnFailure(
  owner: Owner,
  code: Ended["code"],
  said: string,
): string | undefined {
  const hasFailed = code === 2 ? /read-only file system/i.test(said) : code !== 0;
  const step = hasFailed ? hintFor(codeOf(owner), said, owner.project) : undefined;
  return step === undefined ? undefined : advice(owner, step);
}
