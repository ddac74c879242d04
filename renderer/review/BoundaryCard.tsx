import { type ReactNode, useId } from "react";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import { choicesOf, type Term, withChoice } from "../../shared/hook-policy.ts";
import type { BoundarySupport } from "../../shared/ipc-results.ts";
import type { NamedPart } from "../../shared/part-names.ts";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { ChangeAccess } from "./Access.tsx";
import { BoundaryDetails, BoundaryState } from "./BoundaryDetails.tsx";
import type { BoundaryControls, OpenFile, Service } from "./controls.ts";
import { FileLink } from "./FileLink.tsx";
import { InlineList } from "./InlineList.tsx";
import { ReachBadge } from "./ReachBadge.tsx";
import { Risks } from "./Risks.tsx";
import { Support } from "./Support.tsx";
import { lacksReason } from "./use-ticks.ts";

const CHOICES: Record<Term, [before: string, after: string]> = {
  failOpen: ["Make", "fail-open"],
  failClosed: ["Make", "fail-closed"],
  mayGrant: ["Let", "grant permission in your place"],
};

interface CardProps extends NamedPart {
  service: Service;
  controls?: BoundaryControls;
  openFile: OpenFile;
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

export function BoundaryCard(props: CardProps): ReactNode {
  const { boundary, name, saysAll, scripts, isPack, support, service, controls, openFile } = props;
  const { hash, summary, approved, requirement, confinement } = boundary;
  const checkboxId = useId();
  const summaryId = useId();
  const canTick =
    controls !== undefined && !approved && !isPack && boundary.sealing?.state !== "unavailable";
  const isWanted = isPack ? controls?.onEnable !== undefined : controls?.ticked.has(hash);
  const offersTerms = canTick && controls.ticked.has(hash);
  const policy = offersTerms ? withChoice(boundary, controls.policies[hash]) : {};
  const isUnconfined = confinement ? !confinement.access.confined : boundary.leftToAgent;
  const links = scripts.length > 0 && (
    <InlineList label="Runs" items={scripts}>
      {(path) => <FileLink place={{ path }} openFile={openFile} />}
    </InlineList>
  );
  const Title = canTick ? "label" : "span";
  return (
    <div className="boundary">
      <div className="card-row">
        {canTick && (
          <input
            id={checkboxId}
            type="checkbox"
            aria-describedby={saysAll ? undefined : summaryId}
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
      {!saysAll && (
        <p id={summaryId} className="soft">
          <PackageText text={summary} />
        </p>
      )}
      <BoundaryDetails boundary={{ ...boundary, ...policy }} scripts={links} />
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
