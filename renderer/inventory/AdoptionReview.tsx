import type { ReactNode } from "react";
import { keptRunning, lostGuards, NOTHING_LOST } from "../../shared/inventory.ts";
import type { AdoptionOffer } from "../../shared/ipc-results.ts";
import { count } from "../../shared/wording.ts";
import { commonStanding } from "../decide/common-standing.ts";
import { ReviewDialog } from "../decide/ReviewDialog.tsx";
import { type AdoptSet, answer, type Open, readAgain } from "../decide/review-store.ts";
import { type Choice, type Standing, useChoices } from "../decide/use-choices.ts";
import { pinsOf } from "../review/use-ticks.ts";
import { call } from "../state/bridge.ts";
import { Disclosure } from "../ui/Disclosure.tsx";
import { LongList } from "../ui/LongList.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { readAdoption, useAdoption } from "./adoption-store.ts";

function notices({ read: { adoption, personal }, ticked }: Choice<AdoptionOffer>): ReactNode {
  const lost = lostGuards(adoption, ticked);
  const { steps, notes } = adoption;
  const header = (
    <>
      <strong>What adopting does{personal && ", in Personal"}</strong>
      <span className="faint">
        {count(steps.length, "step")}
        {notes.length > 0 && `, and ${count(notes.length, "thing")} to know`}
      </span>
    </>
  );
  return (
    <>
      {lost.length > 0 && (
        <Notice tone="warning" title="A guard would stop running">
          <LongList items={lost}>{(text) => <PackageText text={text} />}</LongList>
        </Notice>
      )}
      <Disclosure header={header} startsOpen={false}>
        <LongList className="card-rows" items={[...steps, ...notes]}>
          {(text) => <PackageText text={text} />}
        </LongList>
      </Disclosure>
    </>
  );
}

/** Adopting must not be what stops a server, so the others go ahead without such a one. */
function standingOf(choice: Choice<AdoptionOffer>): Standing {
  const { boundaries } = choice.read.review;
  const lacksPackages = boundaries.some(({ sealing }) => sealing?.state === "unavailable");
  return {
    ...(lacksPackages && { caution: "Would stop working" }),
    ...commonStanding(choice, "adopted"),
  };
}

export function AdoptionReview({ open }: { open: Open<AdoptSet> }): ReactNode {
  const { set } = open;
  const choices = useChoices(set.items, standingOf, keptRunning);

  async function adopt(): Promise<void> {
    const chosen = choices.included.map(({ index, choice }) => ({
      index,
      boundaries: pinsOf(choice.ticked),
    }));
    const result = await answer(set, call("adopt", { token: set.token, chosen }));
    useAdoption.setState({ result });
  }

  return (
    <ReviewDialog
      title="Review before adopting"
      open={open}
      choices={choices}
      notices={notices}
      failedLabel="Cannot be adopted"
      options={() =>
        set.items.length > 1 && (
          <p className="review-option soft" data-tone="info">
            {NOTHING_LOST}
          </p>
        )
      }
      actions={[{ verb: "Adopt", run: adopt }]}
      onAgain={() => readAgain(set, readAdoption(set.request))}
    />
  );
}
