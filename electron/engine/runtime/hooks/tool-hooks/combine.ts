import { isDeepStrictEqual } from "node:util";
import type { Verdict } from "../verdict.ts";

function joined(verdicts: Verdict[], part: "denial" | "context" | "message"): string | undefined {
  const texts = verdicts.map((verdict) => verdict[part]);
  return texts.filter(Boolean).join("\n") || undefined;
}

/** Hooks that ask for different edits cannot both be obeyed, and neither is preferred. */
export function editsConflict(verdicts: Verdict[]): boolean {
  const [first, ...others] = verdicts.flatMap(({ edit }) => edit ?? []);
  return others.some((edit) => !isDeepStrictEqual(edit, first));
}

/** One verdict for hooks that judged the same event. A denial beats an edit. */
export function combined(verdicts: Verdict[]): Verdict {
  const denial = joined(verdicts, "denial");
  const isEditable = denial === undefined && !editsConflict(verdicts);
  return {
    denial,
    context: joined(verdicts, "context"),
    message: joined(verdicts, "message"),
    edit: isEditable ? verdicts.find(({ edit }) => edit !== undefined)?.edit : undefined,
  };
}
