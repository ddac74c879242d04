import { RotateCcw } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import type { ExtensionRef } from "../../shared/extension.ts";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import type { RequirementsPreview } from "../../shared/ipc-results.ts";
import { count } from "../../shared/wording.ts";
import { reportEnabled } from "../agents/report-enabled.ts";
import { call } from "../state/bridge.ts";
import { useAction } from "../state/use-action.ts";
import { useReply } from "../state/use-reply.ts";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { Modal, ModalFailure } from "../ui/Modal.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Replied } from "../ui/Replied.tsx";
import { type Segment, Segments } from "../ui/Segments.tsx";
import { PluginReview } from "./PluginReview.tsx";
import { answersOf, obstacleIn, type PluginTicks, usePartTicks } from "./part-ticks.ts";
import "./RequirementsDialog.css";

function segmentOf({ plugin, pending, answered }: PluginTicks): Segment<string> {
  const progress = pending.length > 0 ? ` (${answered.length} of ${pending.length})` : "";
  return { value: plugin.id, label: `${revealOnOneLine(plugin.id)}${progress}` };
}

interface QuestionsProps {
  preview: RequirementsPreview;
  onAgain: () => void;
  onClose: () => void;
}

function Questions({
  preview: { token, requirements },
  onAgain,
  onClose,
}: QuestionsProps): ReactNode {
  const all = usePartTicks(requirements);
  const [chosen, setChosen] = useState<string>();
  const [action, follow] = useAction<"approved" | "cancelled">();
  const current = all.find(({ plugin }) => plugin.id === chosen) ?? all[0];
  const pending = all.flatMap((each) => each.pending).length;
  const answered = all.flatMap((each) => each.answered).length;
  const obstacle = all.map(obstacleIn).find((each) => each !== undefined);
  const progress =
    pending === 0
      ? "Nothing here awaits approval."
      : `${answered} of ${count(pending, "part")} ticked. Only what you tick is approved.`;

  async function approve(): Promise<void> {
    const outcome = await follow(call("approveRequirements", { token, plugins: answersOf(all) }));
    if (outcome.ok && outcome.value === "approved") {
      onClose();
      await reportEnabled(`Approved ${count(answered, "part")}.`);
    }
  }

  if (current === undefined) {
    return null;
  }
  const { id } = current.plugin;
  return (
    <>
      {all.length > 1 && (
        <div className="requirements-plugins cluster">
          <Segments label="Plugin" segments={all.map(segmentOf)} value={id} onChange={setChosen} />
        </div>
      )}
      <PluginReview key={id} ticks={current} unresolved={requirements.unresolved} />
      {action.step === "failed" && <ModalFailure error={action.error} />}
      <ActionBar summary={<PackageText text={obstacle ?? progress} />}>
        <Button onClick={onClose}>Cancel</Button>
        {action.step === "failed" && (
          <Button icon={RotateCcw} onClick={onAgain}>
            Review again
          </Button>
        )}
        <Button
          variant="primary"
          disabled={answered === 0 || obstacle !== undefined || action.step === "working"}
          onClick={approve}
        >
          Approve
        </Button>
      </ActionBar>
    </>
  );
}

interface RequirementsDialogProps {
  root: ExtensionRef;
  onClose: () => void;
}

export function RequirementsDialog({
  root: { kind, id },
  onClose,
}: RequirementsDialogProps): ReactNode {
  const [round, setRound] = useState(0);
  const request = useCallback(() => call("previewRequirements", { kind, id }), [kind, id]);
  const reply = useReply(request, round);

  function close(): void {
    onClose();
    void call("discardPreview", {});
  }

  return (
    <Modal title="Review with all it requires" size="large" onClose={close}>
      <Replied reply={reply} waiting="Reading their files…">
        {(preview) => (
          <Questions
            key={preview.token}
            preview={preview}
            onAgain={() => setRound(round + 1)}
            onClose={close}
          />
        )}
      </Replied>
    </Modal>
  );
}
