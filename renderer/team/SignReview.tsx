import { Signature } from "lucide-react";
import { type ReactNode, useState, useTransition } from "react";
import type { Boundary, Review } from "../../shared/review.ts";
import { count } from "../../shared/wording.ts";
import { Button } from "../ui/Button.tsx";
import { Section } from "../ui/Section.tsx";
import { Select } from "../ui/Select.tsx";
import { signReview, withdrawReview } from "./actions.ts";

const TERMS = [
  { value: "", label: "No expiry" },
  { value: "30d", label: "For 30 days" },
  { value: "90d", label: "For 90 days" },
  { value: "365d", label: "For a year" },
];

export function SignReview({ review, ticked }: { review: Review; ticked: Boundary[] }): ReactNode {
  const [isBusy, run] = useTransition();
  const [expires, setExpires] = useState("");
  const mayWithdraw = review.reviews?.some(
    ({ status }) => status === "valid" || status === "stale",
  );
  const signed = [...review.boundaries.filter(({ approved }) => approved), ...ticked];
  const all = count(review.boundaries.length, "part");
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
          <Select
            label="How long the review holds"
            options={TERMS}
            value={expires}
            onChange={setExpires}
          />
          <Button
            size="small"
            icon={Signature}
            disabled={isBusy || review.signature.status === "invalid"}
            onClick={() => run(() => signReview(review, signed, expires || undefined))}
          >
            Sign a review
          </Button>
        </div>
        {mayWithdraw && (
          <div className="card-row">
            <div className="card-row-main">If you signed one, you can take it back.</div>
            <Button
              size="small"
              disabled={isBusy}
              onClick={() => run(() => withdrawReview(review))}
            >
              Withdraw my review
            </Button>
          </div>
        )}
      </div>
    </Section>
  );
}
