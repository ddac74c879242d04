import { type ReactNode, useState } from "react";
import type { CodeAccess } from "../../shared/access.ts";
import type { Boundary, Review } from "../../shared/review.ts";
import type { Installed } from "../../shared/workspace.ts";
import { RunTab } from "../programs/RunTab.tsx";
import { RequirementsDialog } from "../requirements/RequirementsDialog.tsx";
import { SelectionCard } from "../requirements/SelectionCard.tsx";
import type { BoundaryControls, Service } from "../review/controls.ts";
import { ReviewBody } from "../review/ReviewBody.tsx";
import { useTicks } from "../review/use-ticks.ts";
import { ServersTab } from "../servers/ServersTab.tsx";
import { SettingsTab } from "../settings/SettingsTab.tsx";
import { useNavigation } from "../state/navigation-store.ts";
import { SignReview } from "../team/SignReview.tsx";
import { Button } from "../ui/Button.tsx";
import { Notice } from "../ui/Notice.tsx";
import { approveParts, enable, revokeBoundary } from "./actions.ts";
import { DecisionBar } from "./DecisionBar.tsx";
import { DeclaredNotice } from "./Declared.tsx";
import { DetailHeader } from "./DetailHeader.tsx";
import { IncompleteNotice } from "./Incomplete.tsx";

function serviceOf(row: Installed, review: Review): Service {
  if (row.status === "disabled") {
    return { state: "inactive", reason: "The plugin is disabled. Enable it to use them." };
  }
  // The review can be a moment ahead of its row, and then holds bytes that nobody approved.
  if (row.status === "enabled" && row.digest === review.digest) {
    return { state: "active" };
  }
  return { state: "inactive", reason: "Its files changed. Approve or restore them first." };
}

/** A blocked plugin runs nothing, though its instruction packs can still be enabled. */
function withSelection(service: Service, { standing: selection }: Installed): Service {
  if (service.state === "inactive" || selection === undefined || selection.state === "selected") {
    return service;
  }
  return { state: "inactive", reason: `The plugin is ${selection.state}.` };
}

function StatusNotice({ row, review }: { row: Installed; review: Review }): ReactNode {
  if (row.status === "changed") {
    return (
      <Notice tone="warning" title="Out of service: its files changed after you approved it">
        <p>Read the changes, then approve them or restore the approved version.</p>
      </Notice>
    );
  }
  if (row.status === "disabled" && review.changes) {
    return <Notice tone="info" title="Its files changed after you last approved it" />;
  }
  return null;
}

export function ReviewedDetail({ row, review }: { row: Installed; review: Review }): ReactNode {
  const { ticked, controls, clear } = useTicks(review);
  const [isReviewingRequirements, setReviewingRequirements] = useState(false);
  const sealed = serviceOf(row, review);
  const service = withSelection(sealed, row);
  const { standing: selection } = row;
  const wantedTab = useNavigation(({ lists }) => lists[row.kind].wantedTab);

  function enablePack(boundary: Boundary, acceptRisk?: string): void {
    void approveParts(row, review.digest, [{ ...boundary, acceptRisk }]);
  }

  function changeAccess(boundary: Boundary, access: CodeAccess): void {
    void approveParts(row, review.digest, [{ ...boundary, access }]);
  }

  const ownControls: BoundaryControls = {
    ...controls,
    onEnable: sealed.state === "active" ? enablePack : undefined,
    onAccess: sealed.state === "active" ? changeAccess : undefined,
    onRevoke: (boundary) => revokeBoundary(row, boundary),
  };
  const notices = (
    <>
      <StatusNotice row={row} review={review} />
      {row.namesake && <Notice tone="info" title={row.namesake} />}
      <IncompleteNotice row={row} />
      {row.declared && <DeclaredNotice row={row} declared={row.declared} />}
      {selection && (
        <SelectionCard
          row={row}
          selection={selection}
          onReview={() => setReviewingRequirements(true)}
        />
      )}
      {selection === undefined && (review.requires ?? []).length > 0 && (
        <div className="cluster">
          <Button size="small" onClick={() => setReviewingRequirements(true)}>
            Review with all it requires
          </Button>
        </div>
      )}
    </>
  );

  async function approve(): Promise<void> {
    const answer =
      row.status === "enabled"
        ? approveParts(row, review.digest, ticked)
        : enable(row, review, ticked);
    if (await answer) {
      clear();
    }
  }

  return (
    <>
      <div className="panel-scroll" key={review.digest}>
        <DetailHeader row={row} review={review} />
        <ReviewBody
          review={review}
          service={service}
          controls={ownControls}
          notices={notices}
          signing={<SignReview review={review} ticked={ticked} />}
          servers={<ServersTab row={row} review={review} service={service} />}
          run={<RunTab row={row} review={review} service={service} />}
          settings={<SettingsTab row={row} />}
          location={row.location}
          wantedTab={wantedTab}
        />
      </div>
      <DecisionBar row={row} review={review} ticked={ticked} onApprove={approve} />
      {isReviewingRequirements && (
        <RequirementsDialog root={row} onClose={() => setReviewingRequirements(false)} />
      )}
    </>
  );
}
