import { type ReactNode, useState } from "react";
import type { ExtensionRef } from "../../shared/extension.ts";
import type { ToolDefinition } from "../../shared/runtime.ts";
import { Section } from "../ui/Section.tsx";
import { Select } from "../ui/Select.tsx";
import { ToolForm } from "./ToolForm.tsx";

interface ToolRunnerProps {
  target: ExtensionRef;
  tools: ToolDefinition[];
}

export function ToolRunner({ target, tools }: ToolRunnerProps): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const current = tools.find(({ name }) => name === chosen) ?? tools[0];
  if (current === undefined) {
    return null;
  }
  const options = tools.map(({ name }) => ({ value: name, label: name }));
  return (
    <Section title="Run" note="Each run starts it afresh, under your permission rules.">
      <Select label="Tool" options={options} value={current.name} onChange={setChosen} />
      <ToolForm key={current.name} target={target} tool={current} />
    </Section>
  );
}
