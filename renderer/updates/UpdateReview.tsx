import { RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import type { UpdatePreview } from "../../shared/ipc-results.ts";
import { commonStanding } from "../decide/common-standing.ts";
import { RefusalDialog } from "../decide/RefusalDialog.tsx";
import { ReviewDialog } from "../decide/ReviewDialog.tsx";
import { subjectOf, withPartsOff } from "../decide/report.ts";
import { answer, type Open, readAgain, type UpdateSet } from "../decide/review-store.ts";
import { type Choice, type Standing, useChoices } from "../decide/use-choices.ts";
import { pinsOf } from "../review/use-ticks.ts";
import { call } from "../state/bridge.ts";
import { showToast } from "../state/toast-store.ts";
import { Button } from "../ui/Button.tsx";
import { forgetCheck } from "./checks-store.ts";
import { UpdateNotices } from "./UpdateNotices.tsx";
import { askForSource, previewUpdate, readUpdates } from "./update-store.ts";

function standingOf(choice: Choice<UpdatePreview>, { from }: UpdateSet): Standing {
  const { review, unchanged } = choice.read;
  const { changes, localEdits } = review;
  if (from.type === "origin" && unchanged) {
    return { caution: "Up to date", barred: "There is nothing new to approve." };
  }
  const common = commonStanding(choice, "approved");
  const isOfPackages =
    from.type === "origin" && changes?.files.length === 0 && changes.newBoundaries.length > 0;
  if (isOfPackages && choice.ticked.length === 0) {
    const unsettled = "Only a server's packages are new. Tick it to update them.";
    return { caution: "Nothing ticked", unsettled, ...common };
  }
  return localEdits !== undefined && !choice.replacesEdits
    ? { caution: "Edited here", unsettled: "Say whether it may replace your edits.", ...common }
    : common;
}

function ReplaceEdits({ choice }: { choice: Choice<UpdatePreview> }): ReactNode {
  return (
    <div className="review-option" data-tone="warning">
      <label>
        <input
          type="checkbox"
          checked={choice.replacesEdits ?? false}
          onChange={(event) => choice.choose({ replacesEdits: event.target.checked })}
        />
        Replace my edits. The edited copy goes to the trash.
      </label>
    </div>
  );
}

async function apply(set: UpdateSet, chosen: Choice<UpdatePreview>[]): Promise<void> {
  const updates = chosen.map(({ read, ticked, replacesEdits = false }) => ({
    token: read.token,
    boundaries: pinsOf(ticked),
    replaceEdits: replacesEdits,
  }));
  if ((await answer(set, call("applyUpdates", { updates }))) === undefined) {
    return;
  }
  const answered = chosen.map(({ read: { review }, ticked }) => ({ review, ticked }));
  const reviews = answered.map(({ review }) => review);
  for (const review of reviews) {
    forgetCheck(review);
  }
  const verb = set.from.type === "previous" ? "Rolled back" : "Updated";
  const hasTrashed = updates.some(({ replaceEdits }) => replaceEdits);
  showToast({
    tone: "success",
    message: withPartsOff(`${verb} ${subjectOf(reviews)}.`, answered),
    hint: hasTrashed ? "The edited files are in the trash, in Activity." : undefined,
  });
}

export function UpdateReview({ open }: { open: Open<UpdateSet> }): ReactNode {
  const { set } = open;
  const { items, from } = set;
  const choices = useChoices(items, (choice) => standingOf(choice, set));
  const only = items.length === 1 ? items[0] : undefined;

  if (only?.outcome.ok === false) {
    const { row, outcome } = only;
    const typed = from.type === "remote" ? from.source : undefined;
    return (
      <RefusalDialog
        title="This version cannot be used"
        summary="What you have is unchanged."
        error={outcome.error}
      >
        <Button onClick={() => askForSource(row, typed)}>Change source</Button>
        <Button variant="primary" icon={RotateCcw} onClick={() => previewUpdate(row, from)}>
          Try again
        </Button>
      </RefusalDialog>
    );
  }

  const rows = items.map(({ row }) => row);
  const noun = from.type === "previous" ? "rollback" : "update";
  const isSame = only?.outcome.ok === true && only.outcome.value.unchanged;
  const verb = only ? `Approve ${isSame ? "source" : noun}` : "Update";
  const run = (): Promise<void> =>
    apply(
      set,
      choices.included.map(({ choice }) => choice),
    );
  return (
    <ReviewDialog
      title={`Review the ${noun}${only ? "" : "s"}`}
      open={open}
      choices={choices}
      notices={({ read }, index) => <UpdateNotices status={rows[index]?.status} preview={read} />}
      options={(choice) => choice?.read.review.localEdits && <ReplaceEdits choice={choice} />}
      actions={isSame && from.type === "origin" ? [] : [{ verb, run }]}
      onAgain={() => readAgain(set, readUpdates(rows, from))}
    />
  );
}
