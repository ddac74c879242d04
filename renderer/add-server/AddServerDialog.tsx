import { type ReactNode, type SubmitEvent, useEffect, useId, useRef, useState } from "react";
import type { AppState } from "../../shared/ipc-results.ts";
import { additionNotes } from "../../shared/new-server.ts";
import { chooseImport } from "../import/import-store.ts";
import type { Service } from "../review/controls.ts";
import { ReviewBody } from "../review/ReviewBody.tsx";
import { ReviewHeader } from "../review/ReviewHeader.tsx";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { FormField } from "../ui/FormField.tsx";
import { Modal, ModalFailure } from "../ui/Modal.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import {
  abandonAddServer,
  closeAddServer,
  importServer,
  openAddServer,
  reviewServer,
  type ServerForm,
  type ServerReview,
  useAddServer,
} from "./add-server-store.ts";
import "./AddServerDialog.css";

const NOT_IMPORTED: Service = {
  state: "inactive",
  reason: "Import and enable the plugin to use them.",
};

function openBundle(): void {
  abandonAddServer();
  void chooseImport("file");
}

function FormDialog({ form: { listed, error, isReading } }: { form: ServerForm }): ReactNode {
  const [text, setText] = useState(listed ?? "");
  const [name, setName] = useState("");
  const textId = useId();
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => field.current?.focus(), []);
  const isReady = text.trim() !== "" && !isReading;

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (isReady) {
      void reviewServer(text, name);
    }
  }

  return (
    <Modal title="Add an MCP server" size="small" onClose={closeAddServer}>
      <form className="add-server" onSubmit={submit}>
        <div className="panel-scroll panel-padding">
          <div className="form-field">
            <label htmlFor={textId}>JSON, command or URL</label>
            <p className="soft">
              Paste it from the server's README. A secret in it goes into the vault, and a
              placeholder becomes a field to fill in.
            </p>
            <textarea
              ref={field}
              id={textId}
              className="code-field"
              placeholder="npx -y @modelcontextprotocol/server-memory"
              spellCheck={false}
              value={text}
              onChange={(event) => setText(event.target.value)}
            />
          </div>
          <FormField label="Name" placeholder="Its own" value={name} onChange={setName} />
        </div>
        {error && <ModalFailure error={error} />}
        <ActionBar summary={isReading ? "Reading…" : "Nothing runs."}>
          <Button onClick={openBundle}>Open a bundle</Button>
          <Button onClick={closeAddServer}>Cancel</Button>
          <Button variant="primary" disabled={!isReady}>
            Review
          </Button>
        </ActionBar>
      </form>
    </Modal>
  );
}

function ReviewDialog({ current, into }: { current: ServerReview; into: string }): ReactNode {
  const { preview, error, isWorking } = current;
  const notes = additionNotes(preview.addition);
  const notice = notes.length > 0 && (
    <Notice tone="info" title="Before you decide">
      {notes.map((note) => (
        <p key={note}>
          <PackageText text={note} />
        </p>
      ))}
    </Notice>
  );
  const outcome = `Copies these files into ${into}, disabled. Nothing runs.`;
  return (
    <Modal title="Review before import" size="large" onClose={closeAddServer}>
      <div className="panel-scroll">
        <ReviewHeader subject={preview.review} />
        <ReviewBody review={preview.review} service={NOT_IMPORTED} notices={notice} />
      </div>
      {error && <ModalFailure error={error} />}
      <ActionBar summary={!error && <PackageText text={outcome} />}>
        <Button onClick={closeAddServer}>Cancel</Button>
        <Button
          variant="primary"
          disabled={isWorking}
          onClick={error ? openAddServer : () => importServer(preview)}
        >
          {error ? "Start again" : "Import"}
        </Button>
      </ActionBar>
    </Modal>
  );
}

export function AddServerDialog({ state }: { state: AppState }): ReactNode {
  const current = useAddServer();
  if (current.step === "closed") {
    return null;
  }
  return current.step === "form" ? (
    <FormDialog form={current} />
  ) : (
    <ReviewDialog current={current} into={state.workspace.name} />
  );
}
