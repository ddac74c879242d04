import { type ReactNode, type SubmitEvent, useState } from "react";
import type { ExtensionRef } from "../../shared/extension.ts";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import { type Hint, joinHints } from "../../shared/hint.ts";
import type { SettingState } from "../../shared/program.ts";
import { call } from "../state/bridge.ts";
import { showToast } from "../state/toast-store.ts";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { FormField } from "../ui/FormField.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { choicesOf, settingRules, typed } from "./setting-text.ts";

interface SettingFormProps {
  target: ExtensionRef;
  setting: SettingState;
}

export function SettingForm({ target, setting }: SettingFormProps): ReactNode {
  const { key, value } = setting;
  // Until something is typed, the field follows what is saved, by the CLI too.
  const [draft, setDraft] = useState<string>();
  const [refusal, setRefusal] = useState<Hint>();
  const name = revealOnOneLine(key);
  const fallback = setting.default === undefined ? undefined : typed(setting.default);

  function edit(text: string | undefined): void {
    setDraft(text);
    setRefusal(undefined);
  }

  /** An empty field shows the default, and so stands for it. */
  async function save(text: string): Promise<void> {
    const change = text === "" ? {} : { text };
    const outcome = await call("changeSetting", { ref: target, key, ...change });
    if (!outcome.ok) {
      setRefusal(joinHints(outcome.error.message, outcome.error.hint));
      return;
    }
    edit(undefined);
    showToast({ tone: "success", message: text === "" ? `Reset ${key}.` : `Saved ${key}.` });
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (draft !== undefined) {
      void save(draft);
    }
  }

  const marks = (
    <>
      {setting.required && <Badge>Required</Badge>}
      {draft !== undefined && <Badge tone="warning">Not saved</Badge>}
      <span className="faint">
        <PackageText text={settingRules(setting)} />
      </span>
    </>
  );
  return (
    <form onSubmit={submit}>
      <FormField
        label={key}
        marks={marks}
        help={setting.description}
        placeholder={fallback && `Default: ${fallback}`}
        choices={choicesOf(setting)}
        value={draft ?? typed(value)}
        fault={draft === undefined ? (refusal ?? setting.fault) : refusal}
        onChange={edit}
      >
        <Button label={`Save ${name}`} disabled={draft === undefined}>
          Save
        </Button>
        <Button
          variant="quiet"
          label={`Reset ${name}`}
          disabled={value === undefined && draft === undefined}
          onClick={() => save("")}
        >
          Reset
        </Button>
      </FormField>
    </form>
  );
}
