import { RotateCcw } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { AppState, Preview } from "../../shared/ipc-results.ts";
import type { Service } from "../review/controls.ts";
import { ReviewBody } from "../review/ReviewBody.tsx";
import { ReviewHeader } from "../review/ReviewHeader.tsx";
import { useExpiry } from "../state/use-expiry.ts";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { Modal, ModalFailure } from "../ui/Modal.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { freeId, isIdTaken } from "./free-id.ts";
import {
  closeImport,
  confirmDeclaration,
  confirmImport,
  expirePreview,
  type OpenPreview,
  reviewAgain,
} from "./import-store.ts";
import { NameClash } from "./NameClash.tsx";

const NOT_IMPORTED: Service = {
  state: "inactive",
  reason: "Import and enable the plugin to use them.",
};

/** Why Import is unavailable, if it is. */
function obstacleTo(preview: Preview, hasFreeId: boolean): string | undefined {
  if (preview.review.signature.status === "invalid") {
    return "It cannot be imported with an invalid signature.";
  }
  if (preview.nameTaken && !(preview.canRename && hasFreeId)) {
    return "It cannot be imported without an id of its own.";
  }
  return undefined;
}

function DeclareOffer({ current: { step, preview } }: { current: OpenPreview }): ReactNode {
  const { entry, review } = preview;
  if (entry === undefined) {
    return null;
  }
  const files = review.origin?.type === "path" ? "leaves its files where they are" : "imports it";
  const declare = (
    <Button disabled={step !== "ready"} onClick={() => confirmDeclaration(preview)}>
      Add to settings
    </Button>
  );
  return (
    <Notice tone="info" title="CodeWork settings can declare it" action={declare}>
      <p>
        That adds an entry for{" "}
        <code>
          <PackageText text={entry} />
        </code>{" "}
        and {files}, disabled. The entry sets its order and options.
      </p>
    </Notice>
  );
}

export function PreviewDialog({
  current,
  state,
}: {
  current: OpenPreview;
  state: AppState;
}): ReactNode {
  const { step, preview } = current;
  const { review, nameTaken } = preview;
  const [typedId, setTypedId] = useState<string>();
  useExpiry(step === "ready" ? preview : undefined, expirePreview);

  const newId = typedId ?? freeId(state.extensions, review);
  const chosenId = newId.trim();
  const isTaken =
    step === "ready" && isIdTaken(state.extensions, { kind: review.kind, id: chosenId });
  const obstacle = obstacleTo(preview, chosenId !== "" && !isTaken);
  const outcome = `Copies these files into ${state.workspace.name}, disabled. Nothing runs.`;

  return (
    <Modal title="Review before import" size="large" onClose={closeImport}>
      <div className="panel-scroll" key={review.digest}>
        <ReviewHeader subject={review} />
        <ReviewBody
          review={review}
          service={NOT_IMPORTED}
          notices={
            nameTaken ? (
              <NameClash preview={preview} newId={newId} isTaken={isTaken} onChange={setTypedId} />
            ) : (
              <DeclareOffer current={current} />
            )
          }
        />
      </div>
      {current.step === "void" && <ModalFailure error={current.error} />}
      <ActionBar summary={step !== "void" && <PackageText text={obstacle ?? outcome} />}>
        <Button onClick={closeImport}>Cancel</Button>
        {step === "void" ? (
          <Button variant="primary" icon={RotateCcw} onClick={() => reviewAgain(preview)}>
            Review again
          </Button>
        ) : (
          <Button
            variant="primary"
            disabled={step === "working" || obstacle !== undefined}
            onClick={() => confirmImport(preview, nameTaken ? chosenId : undefined)}
          >
            Import
          </Button>
        )}
      </ActionBar>
    </Modal>
  );
}
