import { type ReactNode, useState } from "react";
import type { Review } from "../../shared/review.ts";
import type { Installed } from "../../shared/workspace.ts";
import { approveParts, refOf } from "../extensions/actions.ts";
import type { Service } from "../review/controls.ts";
import { ProgramReach } from "../review/ProgramFacts.tsx";
import { Button } from "../ui/Button.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Section } from "../ui/Section.tsx";
import { Select } from "../ui/Select.tsx";
import { CommandForm } from "./CommandForm.tsx";
import { LocalTools } from "./LocalTools.tsx";
import { ModuleRunner } from "./ModuleRunner.tsx";
import { hasLocalTools, isRunnable, type Runnable } from "./runnable.ts";
import { ToolForm } from "./ToolForm.tsx";

interface RunTabProps {
  row: Installed;
  review: Review;
  service: Service;
}

function labelOf(runnable: Runnable): string {
  if (runnable.kind === "program-tool") {
    return `Tool: ${runnable.name}`;
  }
  return `${runnable.hidden ? "Hidden command" : "Command"}: ${runnable.name}`;
}

function Runner({ row, review }: RunTabProps): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const runnables = review.contributions.filter(isRunnable);
  const current = runnables.find((each) => labelOf(each) === chosen) ?? runnables[0];
  if (current === undefined) {
    return null;
  }
  const options = runnables.map(labelOf).map((label) => ({ value: label, label }));
  const label = labelOf(current);
  return (
    <Section title="Run" note="Each run starts it afresh, under your permission rules.">
      <Select label="Command or tool" options={options} value={label} onChange={setChosen} />
      {current.kind === "program-tool" ? (
        <ToolForm key={label} target={refOf(row)} tool={current} />
      ) : (
        <CommandForm key={label} target={refOf(row)} command={current} />
      )}
    </Section>
  );
}

function RunnerOrReason(props: RunTabProps): ReactNode {
  const { row, review, service } = props;
  if (service.state === "inactive") {
    return (
      <Notice tone="neutral" title="Its commands and tools cannot run">
        <p>{service.reason}</p>
      </Notice>
    );
  }
  const native = review.boundaries.find(({ kind }) => kind === "native-code");
  if (native === undefined || native.approved) {
    const isModule = review.program?.type === "module";
    return isModule ? <ModuleRunner target={refOf(row)} /> : <Runner {...props} />;
  }
  const approve = (
    <Button onClick={() => approveParts(row, review.digest, [native])}>Approve native code</Button>
  );
  return (
    <Notice tone="warning" title="Nothing runs until you approve its native code" action={approve}>
      <p>Read the code in the Files tab first.</p>
    </Notice>
  );
}

export function RunTab(props: RunTabProps): ReactNode {
  const { row, review, service } = props;
  const { program } = review;
  return (
    <div className="sections">
      {program && <ProgramReach program={program} />}
      <RunnerOrReason {...props} />
      {hasLocalTools(review) && <LocalTools row={row} canRun={service.state === "active"} />}
    </div>
  );
}
