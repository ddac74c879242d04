import { Signature } from "lucide-react";
import { type ReactNode, useTransition } from "react";
import type { Boundary, Review } from "../../shared/review.ts";
import { count } from "../../shared/wording.ts";
import { Button } from "../ui/Button.tsx";
import { Section } from "../ui/Section.tsx";
import { signReview } from "./actions.ts";

export function SignReview({ review, ticked }: { review: Review; ticked: Boundary[] }): ReactNode {
  const [isBusy, run] = useTransition();
  const signed = [...review.boundaries.filter(({ approved }) => approved), ...ticked];
  const all = count(review.boundaries.length, "boundary", "boundaries");
  return (
    <Section title="Your review" note="Signing it approves nothing here.">
      <div className="card card-rows">
        <div className="card-row">
          <div className="card-row-main">
            Teammates who trust your key can enable these bytes on your word.
            {review.boundaries.length > 0 && (
              <p className="faint">
                It covers what you approved or ticked: {signed.length} of {all}.
              </p>
            )}
          </div>
          <Button
            size="small"
            icon={Signature}
            disabled={isBusy || review.signature.status === "invalid"}
            onClick={() => run(() => signReview(review, signed))}
          >
            Sign a review
          </Button>
        </div>
      </div>
    </Section>
  );
}
