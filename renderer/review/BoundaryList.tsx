import { CircleCheck, CircleDashed, TriangleAlert } from "lucide-react";
import { type ReactNode, useId } from "react";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import type { Boundary } from "../../shared/review.ts";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { LongList } from "../ui/LongList.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import type { BoundaryControls, Service } from "./controls.ts";
import { SandboxBadge } from "./SandboxBadge.tsx";
import "./BoundaryList.css";

interface Shared {
  service: Service;
  controls?: BoundaryControls;
}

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

function GuardPolicy({ boundary: { failOpen } }: { boundary: Boundary }): ReactNode {
  if (failOpen === undefined) {
    return null;
  }
  return failOpen ? (
    <p className="boundary-caveat">
      <TriangleAlert />
      Fail-open: when it cannot answer, its calls go through.
    </p>
  ) : (
    <p className="faint">A guard: when it cannot answer, its calls are blocked.</p>
  );
}

export function BoundaryDetails({ boundary }: { boundary: Boundary }): ReactNode {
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
      <GuardPolicy boundary={boundary} />
      {caveat && (
        <p className="boundary-caveat">
          <TriangleAlert />
          <PackageText text={caveat} />
        </p>
      )}
    </>
  );
}

function BoundaryCard({ boundary, service, controls }: Shared & { boundary: Boundary }): ReactNode {
  const { id, hash, summary, approved } = boundary;
  const checkboxId = useId();
  const summaryId = useId();
  const canTick = controls !== undefined && !approved;
  const offersFailOpen = canTick && boundary.failOpen !== undefined && controls.ticked.has(hash);
  const isFailOpen = offersFailOpen && controls.failOpen.has(hash);
  const Title = canTick ? "label" : "span";
  return (
    <div className="boundary card">
      <div className="card-row">
        {canTick && (
          <input
            id={checkboxId}
            type="checkbox"
            aria-describedby={summaryId}
            checked={controls.ticked.has(hash)}
            onChange={() => controls.onToggle(boundary)}
          />
        )}
        <Title className="boundary-title card-row-main" htmlFor={canTick ? checkboxId : undefined}>
          {canTick && "Approve "}
          <code>
            <PackageText text={id} />
          </code>
        </Title>
        {boundary.kind === "native-code" && <SandboxBadge isSandboxed={false} />}
        <BoundaryState boundary={boundary} service={service} />
        {controls?.onRevoke && approved && (
          <Button
            size="small"
            label={`Revoke ${revealOnOneLine(id)}`}
            onClick={() => controls.onRevoke?.(boundary)}
          >
            Revoke
          </Button>
        )}
      </div>
      <p id={summaryId} className="soft">
        <PackageText text={summary} />
      </p>
      <BoundaryDetails boundary={isFailOpen ? { ...boundary, failOpen: true } : boundary} />
      {offersFailOpen && (
        <label className="card-row">
          <input
            type="checkbox"
            checked={isFailOpen}
            onChange={() => controls.onToggleFailOpen(boundary)}
          />
          <span>
            Make <PackageText text={id} /> fail-open
          </span>
        </label>
      )}
    </div>
  );
}

export function BoundaryList({
  boundaries,
  ...shared
}: Shared & { boundaries: Boundary[] }): ReactNode {
  return (
    <LongList className="stack" items={boundaries}>
      {(boundary) => <BoundaryCard boundary={boundary} {...shared} />}
    </LongList>
  );
}
