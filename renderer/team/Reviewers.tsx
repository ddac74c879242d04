import type { ReactNode } from "react";
import type { Outcome } from "../../shared/ipc-bridge.ts";
import type { AppState } from "../../shared/ipc-results.ts";
import type { Reviewer } from "../../shared/team.ts";
import { formatDay } from "../activity/dates.ts";
import { call } from "../state/bridge.ts";
import { useReply } from "../state/use-reply.ts";
import { Button } from "../ui/Button.tsx";
import { Hash } from "../ui/Hash.tsx";
import { LongList } from "../ui/LongList.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Replied } from "../ui/Replied.tsx";
import { Section } from "../ui/Section.tsx";
import { reviewerName, revokeReviewer, trustReviewer } from "./actions.ts";
import { EnableReviewed } from "./EnableReviewed.tsx";

function listReviewers(): Promise<Outcome<Reviewer[]>> {
  return call("listReviewers", {});
}

function ReviewerRow({ reviewer }: { reviewer: Reviewer }): ReactNode {
  const { fingerprint, name = "No name given", trustedAt } = reviewer;
  const [verb, act] = trustedAt ? ["Revoke", revokeReviewer] : ["Trust", trustReviewer];
  return (
    <div className="stack">
      <div className="card-row">
        <div className="card-row-main">
          <strong>
            <PackageText text={name} />
          </strong>
          <p className="faint">
            {trustedAt ? `Trusted on ${formatDay(trustedAt)}` : "Not trusted"}
          </p>
        </div>
        <Button
          size="small"
          label={`${verb} ${reviewerName(reviewer)}`}
          onClick={() => act(fingerprint)}
        >
          {verb}
        </Button>
      </div>
      <Hash value={fingerprint} name="fingerprint" />
      {trustedAt && <EnableReviewed fingerprint={fingerprint} />}
    </div>
  );
}

export function Reviewers({ state }: { state: AppState }): ReactNode {
  const reply = useReply(listReviewers, state);
  return (
    <Section heading="h2" title="Reviewers">
      <Replied reply={reply} waiting="Reading the signed reviews…">
        {(reviewers) =>
          reviewers.length > 0 ? (
            <LongList
              className="card card-rows"
              items={reviewers}
              first={10}
              keyOf={({ fingerprint }) => fingerprint}
            >
              {(reviewer) => <ReviewerRow reviewer={reviewer} />}
            </LongList>
          ) : (
            <div className="card card-rows">
              <p className="soft">
                None yet. Whoever signs a review in this workspace appears here.
              </p>
            </div>
          )
        }
      </Replied>
    </Section>
  );
}
