import { type ReactNode, useCallback, useState } from "react";
import type { AgentStatus, DeliveryPlan } from "../../shared/delivery.ts";
import { call } from "../state/bridge.ts";
import { useAction } from "../state/use-action.ts";
import { useReply } from "../state/use-reply.ts";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { Modal, ModalFailure } from "../ui/Modal.tsx";
import { reportLinked } from "./link.ts";
import { PlanPreview } from "./PlanPreview.tsx";

interface OptionProps {
  title: string;
  text: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

function Option({ title, text, checked, onChange }: OptionProps): ReactNode {
  return (
    <label className="link-option card-row">
      <input
        type="checkbox"
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
      />
      <span>
        {title}
        <span className="faint">{text}</span>
      </span>
    </label>
  );
}

/** A link's options and its whole plan, before the agent is linked or after. */
export function LinkDialog({
  agent,
  onClose,
}: {
  agent: AgentStatus;
  onClose: () => void;
}): ReactNode {
  const { id, label, linked } = agent;
  const [builtIn, setBuiltIn] = useState(agent.builtIn);
  const [linking, follow] = useAction<DeliveryPlan | null>();
  const plan = useReply(useCallback(() => call("planLink", { agent: id, builtIn }), [id, builtIn]));

  async function link(): Promise<void> {
    const outcome = await follow(call("linkAgent", { agent: id, builtIn }));
    if (outcome.ok && outcome.value !== null) {
      onClose();
      await reportLinked(agent, outcome.value);
    }
  }

  return (
    <Modal title={`Options of ${label}`} size="small" onClose={onClose}>
      <div className="panel-scroll">
        <div className="panel-padding sections">
          <Option
            title="Deliver the built-in skills too"
            text="The ones that come with Plugseal, under Built-in in Skills."
            checked={builtIn}
            onChange={setBuiltIn}
          />
          <PlanPreview reply={plan} />
        </div>
      </div>
      {linking.step === "failed" && <ModalFailure error={linking.error} />}
      <ActionBar summary="Enabling and disabling then keep it up to date.">
        <Button onClick={onClose}>Cancel</Button>
        <Button
          variant="primary"
          disabled={plan.step !== "ready" || linking.step === "working"}
          onClick={link}
        >
          {linked ? "Apply" : "Link"}
        </Button>
      </ActionBar>
    </Modal>
  );
}
