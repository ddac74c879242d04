import { CircleCheck, CircleDashed, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { accessLines } from "../../shared/access.ts";
import { agentWarning } from "../../shared/hook-access.ts";
import { policyLines } from "../../shared/hook-policy.ts";
import type { Boundary } from "../../shared/review.ts";
import { Badge } from "../ui/Badge.tsx";
import { LongList } from "../ui/LongList.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { TermLines } from "./Access.tsx";
import type { Service } from "./controls.ts";
import { Packages } from "./Packages.tsx";
import "./BoundaryList.css";

export function BoundaryState({
  boundary,
  service,
}: {
  boundary: Boundary;
  service: Service;
}): ReactNode {
  if (!boundary.approved) {
    return <Badge icon={CircleDashed}>Not approved</Badge>;
  }
  return (
    <Badge tone="success" icon={CircleCheck}>
      {service.state === "active" ? "Approved" : "Approved, dormant"}
    </Badge>
  );
}

function Terms({ boundary }: { boundary: Boundary }): ReactNode {
  const access = boundary.confinement ? accessLines(boundary.confinement) : [];
  const text = agentWarning(boundary);
  const warnings = text === undefined ? [] : [{ text, isWarning: true }];
  return <TermLines lines={[...policyLines(boundary), ...warnings, ...access]} />;
}

interface BoundaryDetailsProps {
  boundary: Boundary;
  /** Stands with its commands. */
  scripts?: ReactNode;
}

export function BoundaryDetails({ boundary, scripts }: BoundaryDetailsProps): ReactNode {
  const { details, caveat } = boundary;
  return (
    <>
      {details.length > 0 && (
        <LongList className="boundary-details" items={details}>
          {(detail) => (
            <code>
              <PackageText layout="exact" text={detail} />
            </code>
          )}
        </LongList>
      )}
      {scripts}
      <Terms boundary={boundary} />
      {boundary.sealing && <Packages sealing={boundary.sealing} />}
      {caveat && (
        <p className="boundary-caveat">
          <TriangleAlert />
          <PackageText text={caveat} />
        </p>
      )}
    </>
  );
}
