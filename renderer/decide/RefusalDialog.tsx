import type { ReactNode } from "react";
import type { Failure } from "../../shared/failure.ts";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import { Modal } from "../ui/Modal.tsx";
import { closeReviews } from "./review-store.ts";

interface RefusalDialogProps {
  title: string;
  summary: string;
  error: Failure;
  /** The ways on. */
  children: ReactNode;
}

/** For when the only one that was chosen could not be read. */
export function RefusalDialog({ title, summary, error, children }: RefusalDialogProps): ReactNode {
  return (
    <Modal title={title} size="small" onClose={closeReviews}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long list must scroll by keyboard */}
      <div className="panel-scroll panel-padding" tabIndex={0}>
        <FailureNotice error={error} />
      </div>
      <ActionBar summary={summary}>
        <Button onClick={closeReviews}>Cancel</Button>
        {children}
      </ActionBar>
    </Modal>
  );
}
