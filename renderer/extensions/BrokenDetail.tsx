import { FolderOpen, RotateCcw, Trash2 } from "lucide-react";
import { type ReactNode, useCallback } from "react";
import type { Installed } from "../../shared/workspace.ts";
import { ChangedFile, OPEN_DIFFS } from "../review/ChangedFile.tsx";
import type { Service } from "../review/controls.ts";
import { ReviewBody } from "../review/ReviewBody.tsx";
import { call } from "../state/bridge.ts";
import { useReply } from "../state/use-reply.ts";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import { LongList } from "../ui/LongList.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Section } from "../ui/Section.tsx";
import { remove, restore, showFolder } from "./actions.ts";
import { DetailHeader } from "./DetailHeader.tsx";
import { useReview } from "./use-review.ts";

const INVALID: Service = { state: "inactive", reason: "The plugin is invalid. Fix it first." };

function RestoreButton({ row }: { row: Installed }): ReactNode {
  if (row.approvedDigest === undefined || row.inPlace) {
    return null;
  }
  return (
    <Button variant="primary" icon={RotateCcw} onClick={() => restore(row)}>
      Restore approved version
    </Button>
  );
}

function BrokenChanges({ row }: { row: Installed }): ReactNode {
  const { kind, id } = row;
  const request = useCallback(() => call("compareBroken", { kind, id }), [kind, id]);
  const reply = useReply(request, row);
  if (reply.step !== "ready" || reply.value === null) {
    return null;
  }
  const { digest, files } = reply.value;
  return (
    <Section key={digest} title="Changed files" note="Compared with the version that you approved.">
      <LongList className="stack" items={files}>
        {(file, index) => (
          <ChangedFile
            digest={digest}
            file={file}
            isExecutable={false}
            startsOpen={index < OPEN_DIFFS}
          />
        )}
      </LongList>
    </Section>
  );
}

export function InvalidDetail({ row }: { row: Installed }): ReactNode {
  // With a bad signature the files can still be read, and the review lists the problems itself.
  const reply = useReview(row);
  const review = reply.step === "ready" ? reply.value : undefined;
  const isExplained = review?.signature.status === "invalid";
  const failure = row.error && !isExplained && <FailureNotice error={row.error} />;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long list must scroll by keyboard */}
      <div className="panel-scroll" tabIndex={0}>
        <DetailHeader row={row} review={review} />
        {review ? (
          <ReviewBody key={review.digest} review={review} service={INVALID} notices={failure} />
        ) : (
          <div className="panel-padding sections">
            {failure}
            {reply.step === "failed" && <BrokenChanges row={row} />}
          </div>
        )}
      </div>
      <ActionBar summary="Out of service.">
        <Button icon={Trash2} onClick={() => remove(row)}>
          Remove
        </Button>
        <Button icon={FolderOpen} onClick={() => showFolder(row)}>
          Show folder
        </Button>
        <RestoreButton row={row} />
      </ActionBar>
    </>
  );
}

export function MissingDetail({ row }: { row: Installed }): ReactNode {
  const nextStep =
    row.approvedDigest === undefined
      ? "It was never approved, so there is no sealed copy. Remove it from the list and import it again."
      : "Plugseal kept a sealed copy of what you approved, and can put it back.";
  return (
    <>
      <div className="panel-scroll">
        <DetailHeader row={row} />
        <div className="panel-padding">
          <Notice tone="warning" title="Its folder is gone">
            <p>
              Nothing is at{" "}
              <code>
                <PackageText text={row.location} />
              </code>
              . {nextStep}
            </p>
          </Notice>
        </div>
      </div>
      <ActionBar summary="Out of service.">
        <Button icon={Trash2} onClick={() => remove(row)}>
          Remove from list
        </Button>
        <RestoreButton row={row} />
      </ActionBar>
    </>
  );
}
