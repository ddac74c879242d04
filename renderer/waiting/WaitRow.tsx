import type { ReactNode } from "react";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import type { AppState } from "../../shared/ipc-results.ts";
import { WAIT_LABELS, type Wait, type WaitReason } from "../../shared/waiting.ts";
import type { Installed } from "../../shared/workspace.ts";
import { reviewInstalled } from "../decide/open-installed.ts";
import { attempt } from "../state/attempt.ts";
import { buttonFor } from "../state/hint-buttons.ts";
import { showExtension, showPanel } from "../state/navigation-store.ts";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import type { Tone } from "../ui/tone.ts";
import { previewUpdate } from "../updates/update-store.ts";

const LOOKS: Record<WaitReason, { tone: Tone; step: string }> = {
  edited: { tone: "danger", step: "Sync now" },
  changed: { tone: "warning", step: "Review changes" },
  invalid: { tone: "danger", step: "See why" },
  missing: { tone: "danger", step: "Restore or remove" },
  conflict: { tone: "danger", step: "Open Agents" },
  unsynced: { tone: "warning", step: "Sync now" },
  blocked: { tone: "warning", step: "Review" },
  "sign-in": { tone: "warning", step: "Go to sign-in" },
  value: { tone: "warning", step: "Enter it" },
  parts: { tone: "warning", step: "Review" },
  tools: { tone: "warning", step: "Review tools" },
  update: { tone: "info", step: "Review update" },
};

function takeStep({ reason, hint }: Wait, row: Installed | undefined, state: AppState): void {
  const button = typeof hint === "string" ? undefined : buttonFor(hint.action, state);
  if (reason === "conflict") {
    showPanel("agents");
  } else if (row !== undefined && reason === "update") {
    void previewUpdate(row, { type: "origin" });
  } else if (row !== undefined && reason === "parts") {
    void reviewInstalled([row]);
  } else if (button !== undefined) {
    button.run();
  } else if (row !== undefined) {
    showExtension(row);
  }
}

interface WaitRowProps {
  wait: Wait;
  state: AppState;
  isLeftOff?: boolean;
}

export function WaitRow({ wait, state, isLeftOff }: WaitRowProps): ReactNode {
  const { reason, extension, name, message, canLeaveOff } = wait;
  const { tone, step } = LOOKS[reason];
  const row = state.extensions.find(
    ({ kind, id }) => kind === extension?.kind && id === extension.id,
  );
  const spoken = revealOnOneLine(name);
  return (
    <div className="card-row">
      <div className="card-row-main">
        <div className="wait-title">
          <strong className="truncate">
            <PackageText text={name} />
          </strong>
          {!isLeftOff && <Badge tone={tone}>{WAIT_LABELS[reason]}</Badge>}
        </div>
        <p className="soft">
          <PackageText text={message} />
        </p>
      </div>
      {canLeaveOff && extension && (
        <Button
          size="small"
          variant="quiet"
          label={`Leave off: ${spoken}`}
          title="It is listed again when it changes."
          onClick={() => attempt("leaveOff", extension)}
        >
          Leave off
        </Button>
      )}
      <Button size="small" label={`${step}: ${spoken}`} onClick={() => takeStep(wait, row, state)}>
        {step}
      </Button>
    </div>
  );
}
