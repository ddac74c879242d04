import { type ReactNode, useTransition } from "react";
import type { Review } from "../../shared/review.ts";
import { count } from "../../shared/wording.ts";
import type { Installed } from "../../shared/workspace.ts";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { shortHash } from "../ui/figures.ts";
import { disable, restore } from "./actions.ts";

interface SummaryProps {
  row: Installed;
  review: Review;
  tickedCount: number;
}

function Summary({ row, review, tickedCount }: SummaryProps): ReactNode {
  const pending = review.boundaries.filter(({ approved }) => !approved).length;
  return (
    <>
      {row.status === "enabled" ? "Sealed as" : "Digest"} <code>{shortHash(review.digest)}</code>
      {pending > 0 && (
        <span className="faint">
          <br />
          {tickedCount} of {count(pending, "boundary", "boundaries")} ticked
        </span>
      )}
    </>
  );
}

export function DecisionBar(props: SummaryProps & { onApprove: () => Promise<void> }): ReactNode {
  const { row, review, tickedCount, onApprove } = props;
  const [isBusy, run] = useTransition();
  const isBlocked = isBusy || review.signature.status === "invalid";

  function approveLabel(): string {
    if (row.status === "enabled") {
      return `Approve ${count(tickedCount, "boundary", "boundaries")}`;
    }
    return row.status === "changed" ? "Approve changes" : "Enable";
  }

  return (
    <ActionBar summary={<Summary row={row} review={review} tickedCount={tickedCount} />}>
      {row.status !== "disabled" && (
        <Button
          variant={row.status === "changed" ? "quiet" : "secondary"}
          disabled={isBusy}
          onClick={() => run(() => disable(row))}
        >
          Disable
        </Button>
      )}
      {review.changes?.comparable && (
        <Button disabled={isBusy} onClick={() => run(() => restore(row))}>
          Restore approved version
        </Button>
      )}
      {(row.status !== "enabled" || tickedCount > 0) && (
        <Button variant="primary" disabled={isBlocked} onClick={() => run(onApprove)}>
          {approveLabel()}
        </Button>
      )}
    </ActionBar>
  );
}
