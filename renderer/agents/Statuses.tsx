import type { ReactNode } from "react";
import { agentNames } from "../../shared/agent-names.ts";
import {
  type DeliveryStatus,
  groupStatuses,
  type PackageComponent,
  type StatusGroup,
} from "../../shared/delivery.ts";
import { Disclosure } from "../ui/Disclosure.tsx";
import { Fact } from "../ui/Facts.tsx";
import { LongList } from "../ui/LongList.tsx";
import { NextStep } from "../ui/NextStep.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { MissingParts } from "./MissingParts.tsx";
import { StateBadge } from "./StateBadge.tsx";

const OUTCOMES: Record<PackageComponent["outcome"], string> = {
  packaged: "In the package",
  separate: "Beside it",
  gateway: "Gateway",
  fallback: "Fallback",
  omitted: "Omitted",
  withheld: "Withheld",
};

function needsAttention({ state }: DeliveryStatus): boolean {
  return state !== "delivered" && state !== "disabled";
}

function Facts({ status }: { status: DeliveryStatus }): ReactNode {
  const { state, hint, parts, package: native } = status;
  // Otherwise it is that of the first part.
  const hasOwnHint = parts === undefined || (state !== "partial" && state !== "blocked");
  if (!(hint && hasOwnHint) && native === undefined) {
    return null;
  }
  return (
    <dl className="card-rows">
      {hint && hasOwnHint && (
        <Fact label="Next step">
          <NextStep hint={hint} />
        </Fact>
      )}
      {native && (
        <Fact label="Folder">
          <PackageText text={native.path} />
        </Fact>
      )}
      {native?.components.map(({ id, outcome, description }) => (
        <Fact key={id} label={OUTCOMES[outcome]}>
          <code>
            <PackageText text={id} />
          </code>
          <p className="soft">
            <NextStep hint={description} />
          </p>
        </Fact>
      ))}
    </dl>
  );
}

function Status({ group, isOwnPage }: { group: StatusGroup; isOwnPage?: boolean }): ReactNode {
  const { status, agents } = group;
  const where = agentNames(agents);
  const subject = status.extension.replace(":", " ");
  const header = (
    <>
      <span className="card-row-main">
        <PackageText text={isOwnPage ? `In ${where}` : `The ${subject} in ${where}`} />
        {status.reason && (
          <span className="faint">
            <br />
            <NextStep hint={status.reason} />
          </span>
        )}
      </span>
      <StateBadge state={status.state} />
    </>
  );
  if (status.hint === undefined && status.package === undefined) {
    return (
      <div className="card card-rows">
        <div className="card-row">{header}</div>
      </div>
    );
  }
  return (
    <Disclosure header={header} startsOpen={!isOwnPage && needsAttention(status)}>
      {status.parts && <MissingParts parts={status.parts} />}
      <Facts status={status} />
    </Disclosure>
  );
}

interface StatusesProps {
  statuses: DeliveryStatus[];
  /** Set on the page of the one extension that they are about. */
  isOwnPage?: boolean;
}

/** Those that need attention come first, so that a long list cannot hide one. */
export function Statuses({ statuses, isOwnPage }: StatusesProps): ReactNode {
  const sorted = statuses.toSorted((a, b) => Number(needsAttention(b)) - Number(needsAttention(a)));
  return (
    <LongList
      className="stack"
      items={groupStatuses(sorted)}
      first={20}
      keyOf={({ status, agents }) => `${status.extension} ${agents.join()}`}
    >
      {(group) => <Status group={group} isOwnPage={isOwnPage} />}
    </LongList>
  );
}
