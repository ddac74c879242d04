import { type ReactNode, useCallback } from "react";
import type { AgentStatus, DeliveryPlan } from "../../shared/delivery.ts";
import { call } from "../state/bridge.ts";
import { useAction } from "../state/use-action.ts";
import { useReply } from "../state/use-reply.ts";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { Modal, ModalFailure } from "../ui/Modal.tsx";
import { PlanPreview } from "./PlanPreview.tsx";
import { reportApplied } from "./report-applied.ts";

export function UnlinkDialog({
  agent: { id, label },
  onClose,
}: {
  agent: AgentStatus;
  onClose: () => void;
}): ReactNode {
  const [unlinking, follow] = useAction<DeliveryPlan>();
  const plan = useReply(useCallback(() => call("planUnlink", { agent: id }), [id]));

  async function unlink(): Promise<void> {
    const outcome = await follow(call("unlinkAgent", { agent: id }));
    if (outcome.ok) {
      reportApplied(`${label} is no longer linked.`, outcome.value);
      onClose();
    }
  }

  return (
    <Modal title={`Unlink ${label}`} size="small" onClose={onClose}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long plan must scroll by keyboard */}
      <div className="panel-scroll" tabIndex={0}>
        <div className="panel-padding sections">
          <PlanPreview reply={plan} />
        </div>
      </div>
      {unlinking.step === "failed" && <ModalFailure error={unlinking.error} />}
      <ActionBar summary="Your extensions and approvals stay.">
        <Button onClick={onClose}>Cancel</Button>
        <Button
          variant="primary"
          disabled={plan.step !== "ready" || unlinking.step === "working"}
          onClick={unlink}
        >
          Unlink
        </Button>
      </ActionBar>
    </Modal>
  );
}
