import { CircleCheck, CircleDashed, TriangleAlert } from "lucide-react";
import { type ReactNode, useId } from "react";
import { accessLines } from "../../shared/access.ts";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import { agentWarning, statedTogether } from "../../shared/hook-access.ts";
import { choicesOf, policyLines, type Term, withChoice } from "../../shared/hook-policy.ts";
import type { BoundarySupport } from "../../shared/ipc-results.ts";
import { namedParts } from "../../shared/part-names.ts";
import { isInstructionPack } from "../../shared/requirements.ts";
import type { Boundary, Review } from "../../shared/review.ts";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { LongList } from "../ui/LongList.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { ChangeAccess, HooksAccess, TermLines } from "./Access.tsx";
import type { BoundaryControls, Service } from "./controls.ts";
import { Packages } from "./Packages.tsx";
import { ReachBadge } from "./ReachBadge.tsx";
import { Risks } from "./Risks.tsx";
import { Support, useSupport } from "./Support.tsx";
import { lacksReason, withChosenAccess } from "./use-ticks.ts";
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

function Terms({ boundary }: { boundary: Boundary }): ReactNode {
  const access = boundary.confinement ? accessLines(boundary.confinement) : [];
  const text = agentWarning(boundary);
  const warnings = text === undefined ? [] : [{ text, isWarning: true }];
  return <TermLines lines={[...policyLines(boundary), ...warnings, ...access]} />;
}

const CHOICES: Record<Term, [before: string, after: string]> = {
  failOpen: ["Make", "fail-open"],
  failClosed: ["Make", "fail-closed"],
  mayGrant: ["Let", "grant permission in your place"],
};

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

interface CardProps extends Shared {
  boundary: Boundary;
  name: string;
  /** It is an instruction pack, which has a button of its own and no tick. */
  isPack: boolean;
  support?: BoundarySupport;
}

const REQUIREMENTS = { required: "Required", optional: "Optional", recommended: "Recommended" };

function OwnButton({ boundary, name: partName, isPack, controls }: CardProps): ReactNode {
  const name = `the ${revealOnOneLine(partName)}`;
  const { onRevoke, onEnable, reasons } = controls ?? {};
  if (boundary.approved && onRevoke) {
    const verb = isPack ? "Disable" : "Revoke";
    return (
      <Button size="small" label={`${verb} ${name}`} onClick={() => onRevoke(boundary)}>
        {verb}
      </Button>
    );
  }
  if (boundary.approved || !isPack || onEnable === undefined) {
    return null;
  }
  const acceptRisk = reasons?.[boundary.hash]?.trim() || undefined;
  return (
    <Button
      size="small"
      label={`Enable ${name}`}
      disabled={lacksReason({ ...boundary, acceptRisk })}
      onClick={() => onEnable(boundary, acceptRisk)}
    >
      Enable
    </Button>
  );
}

function BoundaryCard(props: CardProps): ReactNode {
  const { boundary, name, isPack, support, service, controls } = props;
  const { hash, summary, approved, requirement, confinement } = boundary;
  const checkboxId = useId();
  const summaryId = useId();
  const canTick =
    controls !== undefined && !approved && !isPack && boundary.sealing?.state !== "unavailable";
  const isWanted = isPack ? controls?.onEnable !== undefined : controls?.ticked.has(hash);
  const offersTerms = canTick && controls.ticked.has(hash);
  const policy = offersTerms ? withChoice(boundary, controls.policies[hash]) : {};
  const isUnconfined = confinement ? !confinement.access.confined : boundary.leftToAgent;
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
          <PackageText text={`${canTick ? "Approve the" : "The"} ${name}`} />
        </Title>
        {requirement && <Badge>{REQUIREMENTS[requirement]}</Badge>}
        {isUnconfined && <ReachBadge reach="unconfined" />}
        <BoundaryState boundary={boundary} service={service} />
        <OwnButton {...props} />
      </div>
      <p id={summaryId} className="soft">
        <PackageText text={summary} />
      </p>
      <BoundaryDetails boundary={{ ...boundary, ...policy }} />
      <ChangeAccess boundary={boundary} controls={controls} />
      {boundary.contractHash && <Support name={name} hash={hash} support={support} />}
      <Risks
        boundary={boundary}
        name={name}
        controls={isWanted && !approved ? controls : undefined}
      />
      {offersTerms &&
        choicesOf(boundary).map((term) => (
          <label key={term} className="card-row">
            <input
              type="checkbox"
              checked={policy[term]}
              onChange={() => controls.onPolicy(boundary, { ...policy, [term]: !policy[term] })}
            />
            <span>
              {CHOICES[term][0]} <PackageText text={`the ${name}`} /> {CHOICES[term][1]}
            </span>
          </label>
        ))}
    </div>
  );
}

interface BoundaryListProps extends Shared {
  review: Review;
  boundaries: Boundary[];
}

export function BoundaryList({
  review,
  boundaries: offered,
  ...shared
}: BoundaryListProps): ReactNode {
  const boundaries = offered.map((each) => withChosenAccess(each, shared.controls));
  const names = new Map(namedParts(review).map(({ boundary, name }) => [boundary.id, name]));
  const supports = useSupport(review);
  const together = new Set(statedTogether(boundaries));
  return (
    <div className="stack">
      <LongList className="stack" items={boundaries}>
        {(boundary) => (
          <BoundaryCard
            boundary={together.has(boundary) ? { ...boundary, confinement: undefined } : boundary}
            name={names.get(boundary.id) ?? ""}
            isPack={isInstructionPack(review, boundary.id)}
            support={supports.get(boundary.id)}
            {...shared}
          />
        )}
      </LongList>
      <HooksAccess hooks={[...together]} controls={shared.controls} />
    </div>
  );
}
