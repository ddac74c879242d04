import type { ReactNode } from "react";
import type { CallInput } from "../../shared/ipc.ts";
import { TEMPLATES } from "../../shared/templates.ts";
import { FormField } from "../ui/FormField.tsx";
import { type Segment, Segments } from "../ui/Segments.tsx";

export type Draft = Required<CallInput<"createPackage">>;

const KINDS: Segment<Draft["format"]>[] = [
  { value: "skill", label: "Skill" },
  { value: "codeagent", label: "CodeAgent plugin" },
  { value: "cortex", label: "Cortex plugin" },
];

const PURPOSES: Record<Draft["format"], string> = {
  skill: "Instructions that your agent follows.",
  codeagent: "Instructions, commands and views, declared in one manifest.",
  cortex: "Commands and tools with code of their own, by default in the sandbox.",
};

const CORTEX_OPTIONS = [
  { key: "advanced", label: "Add example hooks" },
  { key: "typescript", label: "Write it in TypeScript, as native code" },
] as const;

const OPTIONAL = <span className="faint">optional</span>;

interface NewFieldsProps {
  draft: Draft;
  onChange: (change: Partial<Draft>) => void;
}

export function NewFields({ draft, onChange }: NewFieldsProps): ReactNode {
  return (
    <div className="panel-padding stack">
      <div className="cluster">
        <Segments
          label="Kind"
          segments={KINDS}
          value={draft.format}
          onChange={(format) => onChange({ format })}
        />
      </div>
      <p className="soft">{PURPOSES[draft.format]}</p>
      <FormField
        label="Name"
        placeholder="release-notes"
        value={draft.name}
        onChange={(name) => onChange({ name })}
      />
      <FormField
        label="Description"
        marks={OPTIONAL}
        value={draft.description}
        onChange={(description) => onChange({ description })}
      />
      {TEMPLATES[draft.format].hasAuthor && (
        <FormField
          label="Author"
          marks={OPTIONAL}
          value={draft.author}
          onChange={(author) => onChange({ author })}
        />
      )}
      {TEMPLATES[draft.format].hasProgram &&
        CORTEX_OPTIONS.map(({ key, label }) => (
          <label key={key} className="card-row">
            <input
              type="checkbox"
              checked={draft[key]}
              onChange={() => onChange({ [key]: !draft[key] })}
            />
            {label}
          </label>
        ))}
    </div>
  );
}
