import { CircleCheck, RefreshCw, TriangleAlert } from "lucide-react";
import { type ReactNode, useTransition } from "react";
import type { DeliveryOverview } from "../../shared/delivery.ts";
import type { Outcome } from "../../shared/ipc-bridge.ts";
import { count } from "../../shared/wording.ts";
import { call } from "../state/bridge.ts";
import { useReply } from "../state/use-reply.ts";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { Replied } from "../ui/Replied.tsx";
import { Section } from "../ui/Section.tsx";
import { PlanSteps } from "./PlanSteps.tsx";
import { Statuses } from "./Statuses.tsx";
import { sync } from "./sync.ts";

function planSync(): Promise<Outcome<DeliveryOverview>> {
  return call("planSync", {});
}

function PresentPlan({ plan }: { plan: DeliveryOverview }): ReactNode {
  const { agents, steps, statuses, unchanged } = plan;
  const [isBusy, run] = useTransition();
  const onlyConflicts = steps.every(({ action }) => action === "conflict");
  if (agents.length === 0 && steps.length === 0) {
    return (
      <div className="card card-rows">
        <p className="soft">None. Plugseal writes nothing for an agent until you link it.</p>
      </div>
    );
  }
  return (
    <>
      <div className="card card-rows">
        <div className="card-row">
          {steps.length === 0 ? (
            <Badge tone="success" icon={CircleCheck}>
              Up to date
            </Badge>
          ) : (
            <Badge tone="warning" icon={TriangleAlert}>
              {count(steps.length, onlyConflicts ? "conflict" : "pending step")}
            </Badge>
          )}
          <p className="card-row-main soft">
            {count(unchanged, "delivery", "deliveries")} in place
          </p>
          <Button size="small" icon={RefreshCw} disabled={isBusy} onClick={() => run(sync)}>
            Sync
          </Button>
        </div>
      </div>
      {steps.length > 0 && <PlanSteps steps={steps} />}
      {statuses.length > 0 && (
        <Section title="What each agent gets">
          <Statuses statuses={statuses} />
        </Section>
      )}
    </>
  );
}

export function Deliveries({ revision }: { revision: unknown }): ReactNode {
  const reply = useReply(planSync, revision);
  return (
    <Section heading="h2" title="Deliveries" note="What Plugseal wrote, and so owns.">
      <Replied reply={reply} waiting="Checking the deliveries…">
        {(plan) => <PresentPlan plan={plan} />}
      </Replied>
    </Section>
  );
}
