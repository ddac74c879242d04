import { type ReactNode, type SubmitEvent, useState } from "react";
import type { Installed } from "../../shared/workspace.ts";
import { refOf } from "../extensions/actions.ts";
import { call } from "../state/bridge.ts";
import { useAction } from "../state/use-action.ts";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { FormField } from "../ui/FormField.tsx";
import { Modal, ModalFailure } from "../ui/Modal.tsx";
import { PackageText } from "../ui/PackageText.tsx";

export function DeclineDialog({
  row,
  onClose,
}: {
  row: Installed;
  onClose: () => void;
}): ReactNode {
  const [ruleId, setRuleId] = useState("");
  const [reason, setReason] = useState("");
  const [action, follow] = useAction<null>();
  const isReady = ruleId.trim() !== "" && reason.trim() !== "" && action.step !== "working";

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const input = { ref: refOf(row), ruleId: ruleId.trim(), reason };
    if (isReady && (await follow(call("decline", input))).ok) {
      onClose();
    }
  }

  return (
    <Modal title="Decline a plugin" size="small" onClose={onClose}>
      <form onSubmit={submit}>
        <div className="panel-padding stack">
          <p className="soft">
            <PackageText text={row.name} /> stays out of service here, whoever selects it, and
            blocks the plugins that require it. Its approvals are kept.
          </p>
          <FormField
            label="Rule id"
            help="A name for this decision, such as no-network-tools."
            value={ruleId}
            onChange={setRuleId}
          />
          <FormField
            label="Reason"
            help="It goes into the journal."
            value={reason}
            onChange={setReason}
          />
        </div>
        {action.step === "failed" && <ModalFailure error={action.error} />}
        <ActionBar>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" disabled={!isReady}>
            Decline
          </Button>
        </ActionBar>
      </form>
    </Modal>
  );
}
