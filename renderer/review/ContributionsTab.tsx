import { ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState } from "../ui/EmptyState.tsx";
import { LongList } from "../ui/LongList.tsx";
import { ContributionCard } from "./ContributionCard.tsx";
import type { Reviewing } from "./controls.ts";

export function ContributionsTab(props: Reviewing): ReactNode {
  const { review } = props;
  if (review.contributions.length === 0 && review.program?.type === "module") {
    return (
      <EmptyState
        icon={ScrollText}
        title="Only its code says what it adds"
        text="It has no manifest, so read the Files tab. Once it is approved, the Run tab lists its tools."
      />
    );
  }
  if (review.contributions.length === 0) {
    return (
      <EmptyState
        icon={ScrollText}
        title="It contributes nothing"
        text="Its manifest adds nothing to your agent. The Files tab shows what it holds."
      />
    );
  }
  return (
    <div className="sections">
      <LongList className="stack" items={review.contributions}>
        {(contribution) => <ContributionCard {...props} contribution={contribution} />}
      </LongList>
    </div>
  );
}
