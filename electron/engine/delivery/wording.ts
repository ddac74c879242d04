import { SYNC } from "../../../shared/common-hints.ts";
import {
  type DeliveryFault,
  type DeliveryPlan,
  type PlanStep,
  placeOfStep,
} from "../../../shared/delivery.ts";
import type { Failure } from "../../../shared/failure.ts";
import { type Hint, joinHints, suggest } from "../../../shared/hint.ts";

export const COMMIT_DELETION = "Commit its deletion. Until then git can bring it back.";
export const UNTRACK = "Take it out of git with `git rm -r --cached`, and commit that.";

const NAMED_FILES = 3;

export function someNames(paths: string[]): string {
  const more = paths.length - NAMED_FILES;
  return `${paths.slice(0, NAMED_FILES).join(", ")}${more > 0 ? ` and ${more} more` : ""}`;
}

export function gained(added: string[]): string {
  return `gained ${someNames(added)}, which nobody approved.`;
}

export function addedNotice(place: string, added: string[]): Failure {
  return {
    code: "delivery-edited",
    message: `${place} had ${gained(added)} That is in the trash, with any other edit.`,
    hint: "To use it, add it to the extension in .codeagent, and enable that again.",
  };
}

/** For as long as git tracks a delivery, since nobody may have seen the sync that touched it. */
export function trackedNote(place: string, isWithdrawn: boolean): string {
  return isWithdrawn
    ? `Git still tracks ${place}, which is withdrawn. ${COMMIT_DELETION}`
    : `Git tracks ${place}, so a teammate's agent loads it unapproved. ${UNTRACK}`;
}

export function faultOfStep(step: PlanStep): DeliveryFault {
  const { action, path, extension, edited, added, reason } = step;
  const fault = (code: DeliveryFault["code"], state: string): DeliveryFault => {
    return { code, path, extension, message: `${placeOfStep(step)} ${state}` };
  };
  if (action === "conflict") {
    return fault("delivery-conflict", `is in conflict. ${reason}`);
  }
  if (edited) {
    return fault("delivery-edited", added ? gained(added) : "was edited after it was delivered.");
  }
  if (action === "remove") {
    return fault("delivery-stale", "is still there, and should no longer be.");
  }
  return action === "update"
    ? fault("delivery-stale", "is out of date.")
    : fault("delivery-missing", "is missing.");
}

export function syncHint({ edited }: PlanStep): Hint {
  return edited ? joinHints(SYNC, "The edited copy is kept in the trash.") : SYNC;
}

function trackedNotice({ action, path, hint = "" }: PlanStep): Failure {
  const message =
    action === "remove"
      ? `Git tracks ${path}. It was deleted all the same, so that no agent loads it.`
      : `Git tracks ${path}. It was changed all the same, so that agents load what you approved.`;
  return { code: "delivery-tracked", message, hint };
}

/** What a sync that nobody asked for has to tell. */
export function noticesOf({ steps }: DeliveryPlan): Failure[] {
  return steps.flatMap((step): Failure[] => {
    if (step.action === "conflict") {
      const message = `${placeOfStep(step)}: ${step.reason}`;
      const hint = step.hint ?? suggest("See what a sync would do.", "plan");
      return [{ code: "delivery-conflict", message, hint }];
    }
    const message = `${placeOfStep(step)} had been edited. The edited copy is in the trash.`;
    const hint = "Edit the extension in .codeagent instead, and enable it again.";
    const edit: Failure = step.added
      ? addedNotice(step.path, step.added)
      : { code: "delivery-edited", message, hint };
    return [...(step.edited ? [edit] : []), ...(step.tracked ? [trackedNotice(step)] : [])];
  });
}
