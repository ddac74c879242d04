import {
  CircleCheck,
  CircleDashed,
  Clock,
  FileDiff,
  type LucideIcon,
  OctagonPause,
  ShieldOff,
  TriangleAlert,
} from "lucide-react";
import type { ReactNode } from "react";
import { agentName } from "../../shared/agent-names.ts";
import type { DeliveryState, DeliveryStatus, PackageComponent } from "../../shared/delivery.ts";
import { Badge } from "../ui/Badge.tsx";
import { Disclosure } from "../ui/Disclosure.tsx";
import { Fact } from "../ui/Facts.tsx";
import { LongList } from "../ui/LongList.tsx";
import { NextStep } from "../ui/NextStep.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Section } from "../ui/Section.tsx";
import type { Tone } from "../ui/tone.ts";

const STATES: Record<DeliveryState, { label: string; tone: Tone; icon: LucideIcon }> = {
  delivered: { label: "Delivered", tone: "success", icon: CircleCheck },
  pending: { label: "Pending", tone: "info", icon: Clock },
  disabled: { label: "Disabled", tone: "neutral", icon: CircleDashed },
  blocked: { label: "Blocked", tone: "warning", icon: OctagonPause },
  revoked: { label: "Revoked", tone: "warning", icon: ShieldOff },
  drifted: { label: "Drifted", tone: "warning", icon: FileDiff },
  conflicted: { label: "Conflicted", tone: "danger", icon: TriangleAlert },
};

const OUTCOMES: Record<PackageComponent["outcome"], string> = {
  packaged: "In the package",
  separate: "Beside it",
  gateway: "Gateway",
  fallback: "Fallback",
  omitted: "Omitted",
  withheld: "Withheld",
};

function Contents({ status }: { status: DeliveryStatus }): ReactNode {
  return (
    <dl className="card-rows">
      {status.hint && (
        <Fact label="Next step">
          <NextStep hint={status.hint} />
        </Fact>
      )}
      <Fact label="Folder">
        <PackageText text={status.package?.path ?? "None. Its parts are delivered one by one."} />
      </Fact>
      {status.package?.components.map(({ id, outcome, description }) => (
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

function Package({ status }: { status: DeliveryStatus }): ReactNode {
  const { label, ...look } = STATES[status.state];
  const header = (
    <>
      <span className="card-row-main">
        <PackageText text={`${status.extension} in ${agentName(status.agent)}`} />
        {status.reason && (
          <span className="faint">
            <br />
            <NextStep hint={status.reason} />
          </span>
        )}
      </span>
      <Badge {...look}>{label}</Badge>
    </>
  );
  return (
    <Disclosure header={header} startsOpen={false}>
      <Contents status={status} />
    </Disclosure>
  );
}

export function Packages({ packages }: { packages: DeliveryStatus[] }): ReactNode {
  if (packages.length === 0) {
    return null;
  }
  return (
    <Section title="Packages" note="Each waits until all that it requires is approved.">
      <LongList className="stack" items={packages}>
        {(status) => <Package status={status} />}
      </LongList>
    </Section>
  );
}
