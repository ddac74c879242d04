import type { ReactNode } from "react";
import type { DeliveryPlan } from "../../shared/delivery.ts";
import type { Reply } from "../state/use-reply.ts";
import { Replied } from "../ui/Replied.tsx";
import { Section } from "../ui/Section.tsx";
import { Notes } from "./Notes.tsx";
import { Packages } from "./Packages.tsx";
import { PlanOmissions, PlanSteps } from "./PlanSteps.tsx";

export function PlanPreview({ reply }: { reply: Reply<DeliveryPlan> }): ReactNode {
  return (
    <Replied reply={reply} waiting="Working out the plan…">
      {({ steps, omissions, packages, notes }) => (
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
          <Packages packages={packages} />
          <PlanOmissions omissions={omissions} />
        </>
      )}
    </Replied>
  );
}
