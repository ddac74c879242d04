import type { ReactNode } from "react";
import { describeOrigin } from "../../../shared/origin.ts";
import type { Review } from "../../../shared/review.ts";
import { type ReviewSummary, TEAM_WORDS } from "../../../shared/review-summary.ts";
import { SignedReviews } from "../../team/SignedReviews.tsx";
import { Fact } from "../../ui/Facts.tsx";
import { PackageText } from "../../ui/PackageText.tsx";
import { Section } from "../../ui/Section.tsx";
import { SignatureSummary } from "../SignatureSummary.tsx";

function sourceOf({ origin, claimedOrigin }: Review): string {
  if (origin !== undefined) {
    return describeOrigin(origin);
  }
  return claimedOrigin ? `${claimedOrigin.repository} (claimed, not verified)` : "Not recorded";
}

type WhoItIsFromProps = ReviewSummary["from"] & { review: Review };

export function WhoItIsFrom({ review, publisher, team }: WhoItIsFromProps): ReactNode {
  const author = review.publisherTrusted ? publisher : `${publisher}, by its own account`;
  return (
    <Section title="Who it is from" note={`${TEAM_WORDS[team]}.`}>
      <dl className="overview-from card">
        <Fact label="Source">
          <PackageText text={sourceOf(review)} />
        </Fact>
        <Fact label="Author">
          <PackageText text={(publisher && author) || "Not named"} />
        </Fact>
        <Fact label="Signature">
          <SignatureSummary review={review} />
        </Fact>
      </dl>
      <SignedReviews reviews={review.reviews} />
    </Section>
  );
}
