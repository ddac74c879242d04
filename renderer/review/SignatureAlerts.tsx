import type { ReactNode } from "react";
import type { KeyChange, Review } from "../../shared/review.ts";
import { Fact, Facts } from "../ui/Facts.tsx";
import { Hash } from "../ui/Hash.tsx";
import { Notice } from "../ui/Notice.tsx";
import { ProblemList } from "../ui/ProblemList.tsx";

const KEY_CHANGE_TITLES: Record<KeyChange["change"], string> = {
  changed: "The signing key changed",
  dropped: "The signature was dropped",
};

/** Shown above every tab, because either may mean that someone else wrote these files. */
export function SignatureAlerts({
  review: { signature, keyChange },
}: {
  review: Review;
}): ReactNode {
  const fingerprint = signature.status === "unsigned" ? undefined : signature.fingerprint;
  return (
    <>
      {signature.status === "invalid" && (
        <Notice tone="danger" title="The signature is invalid">
          <p>These are not the files that were signed, so they cannot be imported or enabled.</p>
          <ProblemList problems={signature.problems} />
        </Notice>
      )}
      {keyChange && (
        <Notice tone="danger" title={KEY_CHANGE_TITLES[keyChange.change]}>
          <p>
            This may not come from the publisher that you trusted before. Ask them, by another
            route, before you approve it.
          </p>
          <Facts>
            <Fact label="Key before">
              <Hash value={keyChange.previousFingerprint} name="previous fingerprint" />
            </Fact>
            <Fact label="Key now">
              {fingerprint ? <Hash value={fingerprint} name="new fingerprint" /> : "None"}
            </Fact>
          </Facts>
        </Notice>
      )}
    </>
  );
}
