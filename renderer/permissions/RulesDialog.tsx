import { type ReactNode, useCallback } from "react";
import type { RulesReview } from "../../shared/permissions.ts";
import { call } from "../state/bridge.ts";
import { showToast } from "../state/toast-store.ts";
import { useAction } from "../state/use-action.ts";
import { useReply } from "../state/use-reply.ts";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { Hash } from "../ui/Hash.tsx";
import { LongList } from "../ui/LongList.tsx";
import { Modal, ModalFailure } from "../ui/Modal.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Replied } from "../ui/Replied.tsx";
import { Section } from "../ui/Section.tsx";
import { TextView } from "../viewer/TextView.tsx";

function Reviewed({ review, onClose }: { review: RulesReview; onClose: () => void }): ReactNode {
  const { name, digest, text, loosens } = review;
  const [approval, follow] = useAction<"approved" | "cancelled">();

  async function approve(): Promise<void> {
    const outcome = await follow(call("approveRules", { name, digest }));
    if (outcome.ok && outcome.value === "approved") {
      showToast({ tone: "success", message: `Approved ${name}.` });
      onClose();
    }
  }

  return (
    <>
      <div className="panel-scroll">
        <div className="panel-padding sections">
          <Section title="What it loosens" note="In this project only.">
            <LongList className="card card-rows" items={loosens}>
              {(line) => (
                <code>
                  <PackageText layout="exact" text={line} />
                </code>
              )}
            </LongList>
          </Section>
          <Section title="Text">
            <div className="card">
              <TextView label={`Text of ${name}`} text={text} />
            </div>
          </Section>
          <Section title="Digest" note="After any edit, the file awaits approval again.">
            <div className="card card-rows">
              <Hash value={digest} name="digest" />
            </div>
          </Section>
        </div>
      </div>
      {approval.step === "failed" && <ModalFailure error={approval.error} />}
      <ActionBar>
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="primary" disabled={approval.step === "working"} onClick={approve}>
          Approve rules
        </Button>
      </ActionBar>
    </>
  );
}

/** The text is read once, so that it cannot change under the reader's eyes. */
export function RulesDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const reply = useReply(useCallback(() => call("reviewRules", { name }), [name]));
  return (
    <Modal title={`Review ${name}`} size="small" onClose={onClose}>
      <Replied reply={reply} waiting="Reading the file…">
        {(review) => <Reviewed review={review} onClose={onClose} />}
      </Replied>
    </Modal>
  );
}
