import { type ReactNode, useTransition } from "react";
import { namedParts } from "../../shared/part-names.ts";
import type { Review } from "../../shared/review.ts";
import type { Installed } from "../../shared/workspace.ts";
import { DigestSummary } from "../review/DigestSummary.tsx";
import { tallyParts } from "../review/tally-parts.ts";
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
  const riskyId = ticked.find(lacksReason)?.id;
  const risky = namedParts(review).find(({ boundary }) => boundary.id === riskyId);
  const [isBusy, run] = useTransition();
  const isBlocked = isBusy || risky !== undefined || review.signature.status === "invalid";
  // Enabling alone would leave it blocked, so the review of all that it requires leads.
  const needsRequirements = row.standing?.state === "blocked" && tickedCount === 0;
  const label = row.status === "enabled" ? "Sealed as" : "Digest";

  function approveLabel(): string {
    if (row.status === "enabled") {
      return `Approve ${tallyParts(ticked)}`;
    }
    return row.status === "changed" ? "Approve changes" : "Enable";
  }

  const summary = risky ? (
    <PackageText text={`Say why you accept the risk of the ${risky.name}.`} />
  ) : (
    <DigestSummary label={label} review={review} ticked={ticked} />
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
