import { FolderOpen } from "lucide-react";
import { type ReactNode, type SubmitEvent, useEffect, useRef, useState } from "react";
import type { CallInput } from "../../shared/ipc.ts";
import { TEMPLATES } from "../../shared/templates.ts";
import { call } from "../state/bridge.ts";
import { showToast } from "../state/toast-store.ts";
import { useAction } from "../state/use-action.ts";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { Modal, ModalFailure } from "../ui/Modal.tsx";
import { closeAuthoring } from "./authoring-store.ts";
import { type Draft, NewFields } from "./NewFields.tsx";
import "./NewDialog.css";

const BLANK: Draft = {
  format: "skill",
  name: "",
  description: "",
  author: "",
  advanced: false,
  typescript: false,
};

/** Without what was typed for another kind, and is now out of sight. */
function requestOf(draft: Draft): CallInput<"createPackage"> {
  const { format, name, description, author } = draft;
  const { hasAuthor, hasProgram } = TEMPLATES[format];
  if (hasProgram) {
    return draft;
  }
  return hasAuthor ? { format, name, description, author } : { format, name, description };
}

export function NewDialog(): ReactNode {
  const [draft, setDraft] = useState(BLANK);
  const [action, follow] = useAction<string | null>();
  const form = useRef<HTMLFormElement>(null);
  const isReady = draft.name.trim() !== "" && action.step !== "working";
  useEffect(() => form.current?.querySelector<HTMLElement>(".field input")?.focus(), []);

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (!isReady) {
      return;
    }
    const outcome = await follow(call("createPackage", requestOf(draft)));
    if (outcome.ok && outcome.value !== null) {
      closeAuthoring();
      const hint = "Edit its files, then try it with Import folder.";
      showToast({ tone: "success", message: `Created ${outcome.value}`, hint });
    }
  }

  return (
    <Modal title="New skill or plugin" size="small" onClose={closeAuthoring}>
      <form ref={form} className="new-package" onSubmit={submit}>
        <div className="panel-scroll">
          <NewFields draft={draft} onChange={(change) => setDraft({ ...draft, ...change })} />
        </div>
        {action.step === "failed" && <ModalFailure error={action.error} />}
        <ActionBar>
          <Button onClick={closeAuthoring}>Cancel</Button>
          <Button variant="primary" icon={FolderOpen} disabled={!isReady}>
            Choose where
          </Button>
        </ActionBar>
      </form>
    </Modal>
  );
}
