import type { ReactNode } from "react";
import { refOf } from "../extensions/actions.ts";
import { pinsOf } from "../review/use-ticks.ts";
import { call } from "../state/bridge.ts";
import { commonStanding } from "./common-standing.ts";
import { useLinkOffer } from "./LinkOffer.tsx";
import { readInstalled } from "./open-installed.ts";
import { ReviewDialog } from "./ReviewDialog.tsx";
import { reportActivated } from "./report.ts";
import { answer, type EnableSet, type Open, readAgain } from "./review-store.ts";
import { useChoices } from "./use-choices.ts";

export function EnableReview({ open }: { open: Open<EnableSet> }): ReactNode {
  const { set } = open;
  const [link, offer] = useLinkOffer(set.agents);
  const choices = useChoices(set.items, (choice, index) => {
    const row = set.items[index]?.row;
    const isInService = row?.status === "enabled" && row.digest === choice.read.review.digest;
    return isInService && choice.ticked.length === 0
      ? { caution: "Nothing ticked", unsettled: "It is enabled. Tick a part to approve that too." }
      : commonStanding(choice, "enabled");
  });

  async function enable(): Promise<void> {
    const answered = choices.included.map(({ choice: { read, ticked } }) => ({ ...read, ticked }));
    const extensions = answered.map(({ review, ticked }) => ({
      ref: refOf(review),
      digest: review.digest,
      boundaries: pinsOf(ticked),
    }));
    const activated = await answer(set, call("enable", { extensions, link }));
    if (activated !== undefined) {
      reportActivated(activated, answered);
    }
  }

  return (
    <ReviewDialog
      title="Review before enabling"
      open={open}
      choices={choices}
      options={() => offer}
      actions={[{ verb: "Enable", run: enable }]}
      onAgain={() => readAgain(set, readInstalled(set.items.map(({ row }) => row)))}
    />
  );
}
