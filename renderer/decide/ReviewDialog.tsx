import { RotateCcw } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Review } from "../../shared/review.ts";
import { formatNumber } from "../../shared/wording.ts";
import type { Service } from "../review/controls.ts";
import { DigestSummary } from "../review/DigestSummary.tsx";
import { ReviewBody } from "../review/ReviewBody.tsx";
import { ReviewHeader } from "../review/ReviewHeader.tsx";
import { tallyParts } from "../review/tally-parts.ts";
import { useExpiry } from "../state/use-expiry.ts";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import { Modal, ModalFailure } from "../ui/Modal.tsx";
import { NextStep } from "../ui/NextStep.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { ChosenList } from "./ChosenList.tsx";
import { closeReviews, expireReviews, type Open } from "./review-store.ts";
import type { Choice, Choices, Entry } from "./use-choices.ts";
import "./ReviewDialog.css";

interface Readable {
  review: Review;
  expiresAt?: number;
}

const NOT_APPROVED: Service = { state: "inactive", reason: "Enable this version to use them." };

export interface Action {
  verb: string;
  title?: string;
  run: () => void;
}

interface ReviewDialogProps<Read> {
  title: string;
  open: Open;
  choices: Choices<Read>;
  /** Above the tabs of the review on screen. */
  notices?: (choice: Choice<Read>, index: number) => ReactNode;
  /** Above the buttons. `choice` is absent while one that could not be read is on screen. */
  options?: (choice?: Choice<Read>) => ReactNode;
  /** The badge of one that has no review. */
  failedLabel?: string;
  /** The last is the primary one. */
  actions: Action[];
  onAgain: () => void;
}

function Summary({ entries, included }: Omit<Choices<Readable>, "include">): ReactNode {
  const blocked = included.find(({ unsettled }) => unsettled !== undefined);
  if (entries.length === 1) {
    const [{ barred, unsettled, choice }] = entries as [Entry<Readable>];
    const obstacle = barred ?? unsettled;
    return obstacle === undefined ? (
      choice && <DigestSummary label="Digest" review={choice.read.review} ticked={choice.ticked} />
    ) : (
      <PackageText text={obstacle} />
    );
  }
  if (blocked !== undefined) {
    return <PackageText text={`${blocked.name}: ${blocked.unsettled}`} />;
  }
  const ticked = included.flatMap(({ choice }) => choice.ticked);
  const off = included.flatMap(({ choice: { read, controls } }) =>
    read.review.boundaries.filter(({ approved, hash }) => !approved && !controls.ticked.has(hash)),
  );
  return (
    <>
      {formatNumber(included.length)} of {formatNumber(entries.length)} included
      {ticked.length > 0 && `, with ${tallyParts(ticked)}`}
      {off.length > 0 && (
        <span className="faint">
          <br />
          Stays off unless ticked: {tallyParts(off)}
        </span>
      )}
    </>
  );
}

function LeftOut({
  entry,
  onInclude,
}: {
  entry: Entry<Readable>;
  onInclude: () => void;
}): ReactNode {
  const { barred, caution } = entry;
  const why = barred ?? caution;
  const include = barred === undefined && (
    <Button size="small" onClick={onInclude}>
      Include
    </Button>
  );
  return (
    <Notice
      tone="neutral"
      title={<PackageText text={why ? `Left out: ${why}` : "Left out"} />}
      action={include}
    />
  );
}

/** Reviews one or many in a row, for one answer. */
export function ReviewDialog<Read extends Readable>(props: ReviewDialogProps<Read>): ReactNode {
  const { title, open, choices, notices, options, actions, onAgain } = props;
  const { entries, included, include } = choices;
  const [shown, setShown] = useState(included[0]?.index ?? 0);
  const entry = entries[shown] as Entry<Read>;
  const { choice, error } = entry;
  const isSeveral = entries.length > 1;

  // Those of one set expire together.
  const first = entries.find((each) => each.choice)?.choice?.read;
  const expiring = open.step === "ready" && first?.expiresAt !== undefined;
  useExpiry(expiring ? (first as { expiresAt: number }) : undefined, expireReviews);

  const isBlocked =
    open.step === "working" ||
    included.length === 0 ||
    included.some(({ unsettled }) => unsettled !== undefined);

  return (
    <Modal title={title} size="large" onClose={closeReviews}>
      <div className="reviews">
        {isSeveral && (
          <ChosenList
            choices={choices}
            shown={shown}
            onShow={setShown}
            failedLabel={props.failedLabel}
          />
        )}
        <div className="panel-scroll" key={`${shown}:${choice?.read.review.digest}`}>
          {error && (
            <div className="panel-padding">
              {entry.caution ? (
                <Notice tone="neutral" title={<PackageText text={error.message} />}>
                  <p>
                    <NextStep hint={error.hint} />
                  </p>
                </Notice>
              ) : (
                <FailureNotice error={error} onRetry={onAgain} />
              )}
            </div>
          )}
          {choice && (
            <>
              <ReviewHeader subject={choice.read.review} />
              <ReviewBody
                review={choice.read.review}
                service={NOT_APPROVED}
                controls={entry.barred === undefined ? choice.controls : undefined}
                notices={
                  <>
                    {isSeveral && !entry.isIncluded && (
                      <LeftOut entry={entry} onInclude={() => include([entry], true)} />
                    )}
                    {notices?.(choice, shown)}
                  </>
                }
              />
            </>
          )}
        </div>
      </div>
      {open.step === "void" ? <ModalFailure error={open.error} /> : options?.(choice)}
      <ActionBar
        summary={open.step !== "void" && <Summary entries={entries} included={included} />}
      >
        <Button onClick={closeReviews}>{actions.length === 0 ? "Done" : "Cancel"}</Button>
        {open.step === "void" ? (
          <Button variant="primary" icon={RotateCcw} onClick={onAgain}>
            Review again
          </Button>
        ) : (
          actions.map(({ verb, title: help, run }, index) => (
            <Button
              key={verb}
              title={help}
              variant={index === actions.length - 1 ? "primary" : "secondary"}
              disabled={isBlocked}
              onClick={run}
            >
              {isSeveral ? `${verb} ${formatNumber(included.length)}` : verb}
            </Button>
          ))
        )}
      </ActionBar>
    </Modal>
  );
}
