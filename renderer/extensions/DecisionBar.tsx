import { type ReactNode, useTransition } from "react";
import type { Review } from "../../shared/review.ts";
import { count } from "../../shared/wording.ts";
import type { Installed } from "../../shared/workspace.ts";
import { DigestSummary } from "../review/DigestSummary.tsx";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { disable, restore } from "./actions.ts";

interface DecisionBarProps {
  row: Installed;
  review: Review;
  tickedCount: number;
  onApprove: () => Promise<void>;
}

export function DecisionBar(props: DecisionBarProps): ReactNode {
  const { row, review, tickedCount, onApprove } = props;
  const [isBusy, run] = useTransition();
  const isBlocked = isBusy || review.signature.status === "invalid";
  const label = row.status === "enabled" ? "Sealed as" : "Digest";

  function approveLabel(): string {
    if (row.status === "enabled") {
      return `Approve ${count(tickedCount, "boundary", "boundaries")}`;
    }
    return row.status === "changed" ? "Approve changes" : "Enable";
  }

  return (
    <ActionBar summary={<DigestSummary label={label} review={review} tickedCount={tickedCount} />}>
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
