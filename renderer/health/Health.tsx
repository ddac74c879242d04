import type { ReactNode } from "react";
import { Button } from "../ui/Button.tsx";
import { Section } from "../ui/Section.tsx";
import { doctor, verify } from "./health-store.ts";

export function Health(): ReactNode {
  return (
    <Section heading="h2" title="Health">
      <div className="card card-rows">
        <div className="card-row">
          <p className="card-row-main soft">Compare every byte with what you approved.</p>
          <Button size="small" onClick={verify}>
            Verify
          </Button>
        </div>
        <div className="card-row">
          <p className="card-row-main soft">Find what keeps something from working.</p>
          <Button size="small" onClick={() => doctor("diagnose")}>
            Run doctor
          </Button>
        </div>
      </div>
    </Section>
  );
}
