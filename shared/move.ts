import type { Failure } from "./failure.ts";
import { suggest } from "./hint.ts";
import { count } from "./wording.ts";

/** Is the folder at `root` the project that was at `from`? Only a person can say. */
export interface MoveQuestion {
  from: string;
  root: string;
  /** The ids of the extensions that were approved there. */
  approved: string[];
}

export function moveNotice({ from, root }: MoveQuestion): Failure {
  const which =
    from === root
      ? `${root} is not the folder that was there before, though it looks like it.`
      : `${root} looks like the project that was at ${from}.`;
  return {
    code: "approval-required",
    message: `${which} It may be a copy, so it has none of that project's approvals yet.`,
    hint: suggest("Say whether it is the same project.", "moved"),
  };
}

export function whatFollows({ approved }: MoveQuestion): string {
  return (
    `A yes gives it that project's ${count(approved.length, "approved extension")}, credentials, ` +
    "trusted keys and links. Say yes only if you moved or restored it yourself. You are asked once."
  );
}
