import type { ReactNode } from "react";
import {
  ACCESS_MODES,
  type AccessMode,
  APPROVAL_POLICIES,
  type ApprovalPolicy,
  type PermissionsOverview,
  type Setting,
} from "../../shared/permissions.ts";
import { PackageText } from "../ui/PackageText.tsx";
import { Section } from "../ui/Section.tsx";
import { Select } from "../ui/Select.tsx";
import { editRules } from "./actions.ts";
import { Origin } from "./Origin.tsx";

const ASKS = "You are asked whenever a rule says to ask.";

const MEANINGS: Record<ApprovalPolicy | AccessMode, string> = {
  untrusted: ASKS,
  "on-failure": ASKS,
  "on-request": ASKS,
  never: "You are never asked. What would ask is denied.",
  "read-only": "Edits and shell commands are denied. Confined code cannot change the project.",
  "workspace-write": "File tools stay inside the workspace. The shell is confined to it.",
  "danger-full-access":
    "The shell is not confined, and the network switch is ignored. What you approved as confined stays so.",
};

interface ModeProps<Value> {
  label: string;
  setting: Setting<Value>;
  choices: readonly Value[];
  onChange: (value: Value) => void;
}

function Mode<Value extends keyof typeof MEANINGS>(props: ModeProps<Value>): ReactNode {
  const { label, setting, choices, onChange } = props;
  const options = choices.map((value) => ({ value, label: value }));
  return (
    <li>
      <div className="card-row">
        <strong className="card-row-main">{label}</strong>
        {/* The user's own choice would not show while another overrides it. */}
        {setting.origin === "project" || setting.origin === "managed" ? (
          <code>{setting.value}</code>
        ) : (
          <Select label={label} options={options} value={setting.value} onChange={onChange} />
        )}
      </div>
      <p className="mode-meaning soft">{MEANINGS[setting.value]}</p>
      <Origin of={setting} />
    </li>
  );
}

export function Modes({ overview }: { overview: PermissionsOverview }): ReactNode {
  const { approvalPolicy, sandboxMode, networkAccess, writableRoots, hostLists } = overview;
  return (
    <Section heading="h2" title="Modes">
      <ul className="card card-rows">
        <Mode
          label="Approval policy"
          setting={approvalPolicy}
          choices={APPROVAL_POLICIES}
          onChange={(value) => editRules({ key: "approval_policy", value })}
        />
        <Mode
          label="Sandbox mode"
          setting={sandboxMode}
          choices={ACCESS_MODES}
          onChange={(value) => editRules({ key: "sandbox_mode", value })}
        />
        <li>
          <div className="card-row">
            <strong className="card-row-main">Network</strong>
            {networkAccess.value ? "On" : "Off"}
          </div>
          <p className="soft">For remote servers, the shell and all confined code.</p>
          <Origin of={networkAccess} />
        </li>
        {writableRoots.length > 0 && (
          <li>
            <strong>Confined code can also change</strong>
            <p className="soft">
              <PackageText text={writableRoots.join(", ")} />
            </p>
          </li>
        )}
        {hostLists.map((list) => (
          <li key={list.file}>
            <strong>Only these hosts</strong>
            <p className="soft">
              <PackageText text={list.value.join(", ") || "None"} />
            </p>
            <Origin of={list} />
          </li>
        ))}
      </ul>
    </Section>
  );
}
