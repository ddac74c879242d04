import { RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import type { AppState } from "../../shared/ipc-results.ts";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import { Modal } from "../ui/Modal.tsx";
import { chooseImport, closeImport, type Refused, useImport } from "./import-store.ts";
import { PreviewDialog } from "./PreviewDialog.tsx";

function RefusalDialog({ refused: { error, retry } }: { refused: Refused }): ReactNode {
  return (
    <Modal title="This cannot be imported" size="small" onClose={closeImport}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long list must scroll by keyboard */}
      <div className="panel-scroll panel-padding" tabIndex={0}>
        <FailureNotice error={error} />
      </div>
      <ActionBar summary="Nothing was copied or run.">
        <Button onClick={closeImport}>Cancel</Button>
        {retry ? (
          <Button variant="primary" icon={RotateCcw} onClick={retry}>
            Try again
          </Button>
        ) : (
          <>
            <Button onClick={() => chooseImport("file")}>Choose a file</Button>
            <Button variant="primary" onClick={() => chooseImport("folder")}>
              Choose a folder
            </Button>
          </>
        )}
      </ActionBar>
    </Modal>
  );
}

export function ImportDialog({ state }: { state: AppState }): ReactNode {
  const current = useImport();
  if (current.step === "closed" || current.step === "reading") {
    return null;
  }
  if (current.step === "refused") {
    return <RefusalDialog refused={current} />;
  }
  return <PreviewDialog current={current} state={state} />;
}
