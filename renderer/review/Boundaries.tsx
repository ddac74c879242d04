import type { ReactNode } from "react";
import { isInstructionPack } from "../../shared/requirements.ts";
import type { Review } from "../../shared/review.ts";
import { Section } from "../ui/Section.tsx";
import { BoundaryList } from "./BoundaryList.tsx";
import type { BoundaryControls, Service } from "./controls.ts";

interface BoundariesProps {
  review: Review;
  service: Service;
  controls?: BoundaryControls;
}

export function Boundaries(props: BoundariesProps): ReactNode {
  const { review } = props;
  const packs = review.boundaries.filter(({ id }) => isInstructionPack(review, id));
  const others = review.boundaries.filter(({ id }) => !isInstructionPack(review, id));
  return (
    <>
      {others.length > 0 && (
        <Section
          title="What runs by itself"
          note="Parts that you approve one by one. Each is off until you do."
        >
          <BoundaryList boundaries={others} {...props} />
        </Section>
      )}
      {packs.length > 0 && (
        <Section
          title="Instruction packs"
          note="Your agent always reads these. Enable each on the enabled plugin's page."
        >
          <BoundaryList boundaries={packs} {...props} />
        </Section>
      )}
    </>
  );
}
