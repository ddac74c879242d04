import { BadgeCheck, CircleDashed, OctagonAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { partTitle } from "../../shared/part-names.ts";
import type { SignedReview } from "../../shared/team.ts";
import { formatMoment } from "../activity/dates.ts";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { Hash } from "../ui/Hash.tsx";
import { LongList } from "../ui/LongList.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Section } from "../ui/Section.tsx";
import { reviewerName, trustReviewer } from "./actions.ts";
import { EnableReviewed } from "./EnableReviewed.tsx";

/** Only a valid record under a trusted key looks like good news. */
function Verdict({ signed: { status, trusted } }: { signed: SignedReview }): ReactNode {
  if (status === "invalid" || status === "withdrawn") {
    return (
      <Badge tone="danger" icon={OctagonAlert}>
        {status === "invalid" ? "Invalid" : "Withdrawn"}
      </Badge>
    );
  }
  if (status === "stale" || status === "expired") {
    return (
      <Badge tone="warning" icon={TriangleAlert}>
        {status === "stale" ? "Out of date" : "Expired"}
      </Badge>
    );
  }
  return trusted ? (
    <Badge tone="success" icon={BadgeCheck}>
      Reviewer trusted
    </Badge>
  ) : (
    <Badge icon={CircleDashed}>Reviewer not trusted</Badge>
  );
}

function Record({ signed }: { signed: SignedReview }): ReactNode {
  const { status, file, fingerprint, name, trusted, boundaries, reason, expiresAt } = signed;
  const until = expiresAt === undefined ? [] : [`until ${formatMoment(expiresAt)}`];
  const covered = ["Reviewed exactly these bytes", ...boundaries.map(partTitle), ...until].join(
    " · ",
  );
  const validKey = status === "valid" ? fingerprint : undefined;
  return (
    <div className="stack">
      <div className="card-row">
        <div className="card-row-main">
          <strong>
            <PackageText text={name ?? (fingerprint ? "No name given" : file)} />
          </strong>
          <p className="faint">
            <PackageText text={reason ?? covered} />
          </p>
        </div>
        <Verdict signed={signed} />
        {validKey && !trusted && (
          <Button
            size="small"
            label={`Trust ${reviewerName(signed)}`}
            onClick={() => trustReviewer(validKey)}
          >
            Trust
          </Button>
        )}
      </div>
      {fingerprint && <Hash value={fingerprint} name="reviewer's fingerprint" />}
      {validKey && trusted && <EnableReviewed fingerprint={validKey} />}
    </div>
  );
}

export function SignedReviews({ reviews = [] }: { reviews?: SignedReview[] }): ReactNode {
  if (reviews.length === 0) {
    return null;
  }
  const trustedFirst = reviews.toSorted((a, b) => Number(b.trusted) - Number(a.trusted));
  return (
    <Section
      heading="h4"
      title="Signed reviews"
      note="A name is only claimed. Go by the fingerprint."
    >
      <LongList
        className="card card-rows"
        items={trustedFirst}
        first={3}
        keyOf={({ file }) => file}
      >
        {(signed) => <Record signed={signed} />}
      </LongList>
    </Section>
  );
}
