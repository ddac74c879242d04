import { type ReactNode, useTransition } from "react";
import type { Review } from "../../shared/review.ts";
import { count } from "../../shared/wording.ts";
import type { Installed } from "../../shared/workspace.ts";
import { DigestSummary } from "../review/DigestSummary.tsx";
import { lacksReason, type Ticked } from "../review/use-ticks.ts";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { disable, restore } from "./actions.ts";

interface DecisionBarProps {
  row: Installed;
  review: Review;
  ticked: Ticked[];
  onApprove: () => Promise<void>;
}

export function DecisionBar(props: DecisionBarProps): ReactNode {
  const { row, review, ticked, onApprove } = props;
  const tickedCount = ticked.length;
  const risky = ticked.find(lacksReason);
  const [isBusy, run] = useTransition();
  const isBlocked = isBusy || risky !== undefined || review.signature.status === "invalid";
  // Enabling alone would leave it blocked, so the review of all that it requires leads.
  const needsRequirements = row.standing?.state === "blocked" && tickedCount === 0;
  const label = row.status === "enabled" ? "Sealed as" : "Digest";

  function approveLabel(): string {
    if (row.status === "enabled") {
      return `Approve ${count(tickedCount, "boundary", "boundaries")}`;
    }
    return row.status === "changed" ? "Approve changes" : "Enable";
  }

  const summary = risky ? (
    <PackageText text={`Say why you accept the risk of ${risky.id}.`} />
  ) : (
    <DigestSummary label={label} review={review} tickedCount={tickedCount} />
  );
  return (
    <ActionBar summary={summary}>
      {row.status !== "disabled" && (
        <Button
          variant={row.status === "changed" ? "quiet" : "secondary"}
          disabled={isBusy}
          onClick={() => run(() => disable(row))}
        >
          Disable
        </Button>
      )}
      {review.changes?.comparable && !row.inPlace && (
        <Button disabled={isBusy} onClick={() => run(() => restore(row))}>
          Restore approved version
        </Button>
      )}
      {(row.status !== "enabled" || tickedCount > 0) && (
        <Button
          variant={needsRequirements ? "secondary" : "primary"}
          disabled={isBlocked}
          onClick={() => run(onApprove)}
        >
          {approveLabel()}
        </Button>
      )}
    </ActionBar>
  );
}
