import type { ReactNode } from "react";
import { type DeliveryPlan, incompleteBesidesPackages } from "../../shared/delivery.ts";
import type { Reply } from "../state/use-reply.ts";
import { Replied } from "../ui/Replied.tsx";
import { Section } from "../ui/Section.tsx";
import { Notes } from "./Notes.tsx";
import { PlanSteps } from "./PlanSteps.tsx";
import { Statuses } from "./Statuses.tsx";
import { withoutSync } from "./without-sync.ts";

function Preview({ plan }: { plan: DeliveryPlan }): ReactNode {
  const { steps, packages, notes } = plan;
  const incomplete = incompleteBesidesPackages(plan);
  return (
    <>
      <Notes title="Good to know" notes={notes} />
      <Section title="Plan" note="Everything else in these files and folders stays as it is.">
        {steps.length > 0 ? (
          <PlanSteps steps={steps} />
        ) : (
          <div className="card card-rows">
            <p className="soft">No file changes now.</p>
          </div>
        )}
      </Section>
      {packages.length > 0 && (
        <Section title="Packages" note="Each waits until all that it requires is approved.">
          <Statuses statuses={packages} />
        </Section>
      )}
      {incomplete.length > 0 && (
        <Section title="Not delivered in full" note="As it will be afterwards.">
          <Statuses statuses={incomplete} />
        </Section>
      )}
    </>
  );
}

export function PlanPreview({ reply }: { reply: Reply<DeliveryPlan> }): ReactNode {
  return (
    <Replied reply={reply} waiting="Working out the plan…">
      {(plan) => <Preview plan={withoutSync(plan)} />}
    </Replied>
  );
}
