import { FolderOpen, GitBranch } from "lucide-react";
import { type ReactNode, type SubmitEvent, useEffect, useRef, useState } from "react";
import type { Installed } from "../../shared/workspace.ts";
import { closeReviews } from "../decide/review-store.ts";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { Modal } from "../ui/Modal.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { previewUpdate } from "./update-store.ts";
import "../ui/Field.css";

export function SourceDialog({ row, initial }: { row: Installed; initial: string }): ReactNode {
  const [text, setText] = useState(initial);
  const input = useRef<HTMLInputElement>(null);
  const source = text.trim();
  useEffect(() => input.current?.focus(), []);

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (source !== "") {
      void previewUpdate(row, { type: "remote", source });
    }
  }

  return (
    <Modal title="Change source" size="small" onClose={closeReviews}>
      <form onSubmit={submit}>
        <div className="panel-padding stack">
          <p className="soft">
            Where should <PackageText text={row.name} /> and its updates come from? You will see
            what differs before anything changes.
          </p>
          <label className="field">
            <GitBranch />
            <input
              ref={input}
              aria-label="Remote source"
              placeholder="owner/repo/path#branch, npm:name, or a git URL"
              spellCheck={false}
              maxLength={2000}
              value={text}
              onChange={(event) => setText(event.target.value)}
            />
          </label>
        </div>
        <ActionBar>
          <Button onClick={closeReviews}>Cancel</Button>
          <Button icon={FolderOpen} onClick={() => previewUpdate(row, { type: "folder" })}>
            Choose a folder
          </Button>
          <Button variant="primary" disabled={source === ""}>
            Review
          </Button>
        </ActionBar>
      </form>
    </Modal>
  );
}
