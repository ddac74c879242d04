import { FolderOpen } from "lucide-react";
import { type ReactNode, type SubmitEvent, useState } from "react";
import type { SignedPackage } from "../../shared/ipc-results.ts";
import { call } from "../state/bridge.ts";
import { useAction } from "../state/use-action.ts";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { FormField } from "../ui/FormField.tsx";
import { Modal, ModalFailure } from "../ui/Modal.tsx";
import { closeAuthoring, showSigned } from "./authoring-store.ts";
import "./NewDialog.css";

export function SignDialog(): ReactNode {
  const [publisher, setPublisher] = useState("");
  const [action, follow] = useAction<SignedPackage | null>();

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const outcome = await follow(call("signPackage", { publisher: publisher.trim() || undefined }));
    if (outcome.ok && outcome.value !== null) {
      showSigned(outcome.value);
    }
  }

  return (
    <Modal title="Sign a plugin" size="small" onClose={closeAuthoring}>
      <form className="new-package" onSubmit={submit}>
        <div className="panel-scroll">
          <div className="panel-padding stack">
            <p className="soft">
              A signature shows that the files of a CodeAgent plugin are as you left them.
            </p>
            <FormField
              label="Publisher"
              help="Leave it empty to keep the one in the manifest."
              value={publisher}
              onChange={setPublisher}
            />
          </div>
        </div>
        {action.step === "failed" && <ModalFailure error={action.error} />}
        <ActionBar>
          <Button onClick={closeAuthoring}>Cancel</Button>
          <Button variant="primary" icon={FolderOpen} disabled={action.step === "working"}>
            Choose the plugin
          </Button>
        </ActionBar>
      </form>
    </Modal>
  );
}
