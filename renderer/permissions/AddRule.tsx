import { type ReactNode, type SubmitEvent, useState } from "react";
import { CAPABILITIES, type Capability, VERDICTS, type Verdict } from "../../shared/permissions.ts";
import { Button } from "../ui/Button.tsx";
import { Select } from "../ui/Select.tsx";
import { editRules } from "./actions.ts";
import { VERDICT_LOOKS } from "./RuleRow.tsx";

const EXAMPLES: Record<Capability, string> = {
  read: "docs/**",
  edit: "src/**",
  bash: "git diff *",
  skill: "release-*",
  mcp: "notes__tracker__*",
  webfetch: "*.example.com",
};

export function AddRule(): ReactNode {
  const [value, setValue] = useState<Verdict>("allow");
  const [key, setKey] = useState<Capability>("bash");
  const [pattern, setPattern] = useState("");

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (await editRules({ key, pattern: pattern.trim(), value })) {
      setPattern("");
    }
  }

  return (
    <form className="rule-form" onSubmit={submit}>
      <Select
        label="Verdict"
        options={VERDICTS.map((each) => ({ value: each, label: VERDICT_LOOKS[each].label }))}
        value={value}
        onChange={setValue}
      />
      <Select
        label="Capability"
        options={CAPABILITIES.map((each) => ({ value: each, label: each }))}
        value={key}
        onChange={setKey}
      />
      <span className="field card-row-main">
        <input
          aria-label="Pattern"
          placeholder={`A pattern, such as ${EXAMPLES[key]}`}
          spellCheck={false}
          maxLength={1000}
          required
          value={pattern}
          onChange={(event) => setPattern(event.target.value)}
        />
      </span>
      <Button>Add rule</Button>
    </form>
  );
}
