import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { describeOrigin } from "../../shared/origin.ts";
import type { ClaimedOrigin, Review } from "../../shared/review.ts";
import { Badge } from "../ui/Badge.tsx";
import { Fact, Facts } from "../ui/Facts.tsx";
import { Hash } from "../ui/Hash.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Section } from "../ui/Section.tsx";
import { SignatureSummary } from "./SignatureSummary.tsx";

function Digests({ review }: { review: Review }): ReactNode {
  const { digest, manifestDigest, surface, changes } = review;
  return (
    <Section title="Digests" note="An approval holds for one digest. One changed byte ends it.">
      <Facts>
        <Fact label="Digest">
          <Hash value={digest} name="digest" />
        </Fact>
        {surface && (
          <Fact label="Command hash">
            <Hash value={surface.hash} name="command hash" />
            <p className="faint">
              It covers the list of commands, hooks and tools, and omits the code. Only the digest
              approves anything.
            </p>
          </Fact>
        )}
        {changes && (
          <Fact label="Last approved">
            <Hash value={changes.approvedDigest} name="approved digest" />
          </Fact>
        )}
        {manifestDigest && (
          <Fact label="Manifest digest">
            <Hash value={manifestDigest} name="manifest digest" />
          </Fact>
        )}
      </Facts>
    </Section>
  );
}

function SignatureFacts({ review }: { review: Review }): ReactNode {
  const { signature, publisher, publisherTrusted } = review;
  const isValid = signature.status === "valid";
  return (
    <Section title="Signature" note="It shows who holds a key, not that the content is harmless.">
      <Facts>
        <Fact label="Status">
          <SignatureSummary review={review} />
          {isValid && signature.covers === "manifest" && (
            <p className="faint">Anyone could have changed the other files.</p>
          )}
          {isValid && !publisherTrusted && (
            <p className="faint">Enabling asks you to trust this key in this workspace.</p>
          )}
        </Fact>
        {signature.status !== "unsigned" && signature.fingerprint && (
          <Fact label="Key fingerprint">
            <Hash value={signature.fingerprint} name="fingerprint" />
          </Fact>
        )}
        {publisher && (
          <Fact label="Publisher">
            <PackageText text={publisher} />
            <p className="faint">As the package names itself.</p>
          </Fact>
        )}
      </Facts>
    </Section>
  );
}

function Claimed({ origin: { repository, path, commit } }: { origin: ClaimedOrigin }): ReactNode {
  return (
    <Fact label="Claimed origin">
      <span className="cluster">
        <code>
          <PackageText text={[repository, path, commit].filter(Boolean).join(" · ")} />
        </code>
        <Badge tone="warning" icon={TriangleAlert}>
          Claimed, not verified
        </Badge>
      </span>
      <p className="faint">Read from a file in its folder, which anyone can write.</p>
    </Fact>
  );
}

export function IntegrityTab({
  review,
  signing,
}: {
  review: Review;
  signing?: ReactNode;
}): ReactNode {
  const { origin, claimedOrigin } = review;
  return (
    <div className="sections">
      <Digests review={review} />
      <SignatureFacts review={review} />
      {signing}
      <Section title="Origin">
        <Facts>
          <Fact label="Source">
            {origin ? (
              <code>
                <PackageText text={describeOrigin(origin)} />
              </code>
            ) : (
              "Unknown. It was not imported through Plugseal on this machine."
            )}
          </Fact>
          {claimedOrigin && <Claimed origin={claimedOrigin} />}
        </Facts>
      </Section>
    </div>
  );
}
