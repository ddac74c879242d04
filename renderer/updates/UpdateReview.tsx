import { RotateCcw } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Service } from "../review/controls.ts";
import { DigestSummary } from "../review/DigestSummary.tsx";
import { ReviewBody } from "../review/ReviewBody.tsx";
import { ReviewHeader } from "../review/ReviewHeader.tsx";
import { useTicks } from "../review/use-ticks.ts";
import { useExpiry } from "../state/use-expiry.ts";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { Modal, ModalFailure } from "../ui/Modal.tsx";
import { UpdateNotices } from "./UpdateNotices.tsx";
import {
  applyUpdate,
  closeUpdate,
  expireUpdate,
  type OpenUpdate,
  previewUpdate,
} from "./update-store.ts";
import "./UpdateReview.css";

const NOT_APPROVED: Service = { state: "inactive", reason: "Approve this version to use them." };

export function UpdateReview({ current }: { current: OpenUpdate }): ReactNode {
  const { step, row, from, preview } = current;
  const { review, unchanged } = preview;
  const { ticked, controls } = useTicks(review);
  const [replaceEdits, setReplaceEdits] = useState(false);
  useExpiry(step === "ready" ? preview : undefined, expireUpdate);

  const noun = from.type === "previous" ? "rollback" : "update";
  const hasEdits = review.localEdits !== undefined;
  const isNothingNew = unchanged && from.type === "origin";
  const isOfPackages =
    from.type === "origin" &&
    review.changes?.files.length === 0 &&
    review.changes.newBoundaries.length > 0;
  const isBlocked =
    (isOfPackages && ticked.length === 0) ||
    step === "working" ||
    review.signature.status === "invalid" ||
    (hasEdits && !replaceEdits);

  return (
    <Modal title={`Review the ${noun}`} size="large" onClose={closeUpdate}>
      <div className="panel-scroll">
        <ReviewHeader subject={review} />
        <ReviewBody
          review={review}
          service={NOT_APPROVED}
          controls={isNothingNew ? undefined : controls}
          notices={<UpdateNotices current={current} />}
        />
      </div>
      {current.step === "void" && <ModalFailure error={current.error} />}
      {step !== "void" && hasEdits && (
        <label className="replace-edits card-row">
          <input
            type="checkbox"
            checked={replaceEdits}
            onChange={(event) => setReplaceEdits(event.target.checked)}
          />
          Replace my edits. The edited copy goes to the trash.
        </label>
      )}
      <ActionBar summary={<DigestSummary label="Digest" review={review} ticked={ticked} />}>
        <Button onClick={closeUpdate}>{isNothingNew ? "Done" : "Cancel"}</Button>
        {step === "void" && (
          <Button variant="primary" icon={RotateCcw} onClick={() => previewUpdate(row, from)}>
            Review again
          </Button>
        )}
        {step !== "void" && !isNothingNew && (
          <Button
            variant="primary"
            disabled={isBlocked}
            onClick={() => applyUpdate(current, ticked, replaceEdits)}
          >
            Approve {unchanged ? "source" : noun}
          </Button>
        )}
      </ActionBar>
    </Modal>
  );
}
