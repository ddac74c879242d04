import { RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { lostGuards } from "../../shared/inventory.ts";
import { Notes } from "../agents/Notes.tsx";
import type { Service } from "../review/controls.ts";
import { DigestSummary } from "../review/DigestSummary.tsx";
import { ReviewBody } from "../review/ReviewBody.tsx";
import { ReviewHeader } from "../review/ReviewHeader.tsx";
import { useTicks } from "../review/use-ticks.ts";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { LongList } from "../ui/LongList.tsx";
import { Modal, ModalFailure } from "../ui/Modal.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import {
  adopt,
  closeAdoption,
  type OpenAdoption,
  previewAdoption,
  useAdoption,
} from "./adoption-store.ts";

const NOT_ADOPTED: Service = { state: "inactive", reason: "Adopt it to use them here." };

function AdoptionReview({ current }: { current: OpenAdoption }): ReactNode {
  const { step, request, preview } = current;
  const { review, adoption } = preview;
  const { ticked, controls } = useTicks(review);
  const title = `Review before adopting${request.personal ? " into Personal" : ""}`;
  const lost = lostGuards(adoption, ticked);
  const notices = (
    <>
      {lost.length > 0 && (
        <Notice tone="warning" title="A guard would stop running">
          <LongList items={lost}>{(text) => <PackageText text={text} />}</LongList>
        </Notice>
      )}
      <Notes title="What adopting does" notes={[...adoption.steps, ...adoption.notes]} />
    </>
  );
  return (
    <Modal title={title} size="large" onClose={closeAdoption}>
      <div className="panel-scroll">
        <ReviewHeader subject={review} />
        <ReviewBody review={review} service={NOT_ADOPTED} controls={controls} notices={notices} />
      </div>
      {current.step === "void" && <ModalFailure error={current.error} />}
      <ActionBar summary={<DigestSummary label="Digest" review={review} ticked={ticked} />}>
        <Button onClick={closeAdoption}>Cancel</Button>
        {step === "void" ? (
          <Button variant="primary" icon={RotateCcw} onClick={() => previewAdoption(request)}>
            Review again
          </Button>
        ) : (
          <Button
            variant="primary"
            disabled={step === "working"}
            onClick={() => adopt(current, ticked)}
          >
            Adopt
          </Button>
        )}
      </ActionBar>
    </Modal>
  );
}

export function AdoptionDialog(): ReactNode {
  const current = useAdoption();
  if (current.step === "closed" || current.step === "reading") {
    return null;
  }
  return <AdoptionReview key={current.preview.token} current={current} />;
}
