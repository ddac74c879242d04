import { RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import { Modal } from "../ui/Modal.tsx";
import { SourceDialog } from "./SourceDialog.tsx";
import { UpdateReview } from "./UpdateReview.tsx";
import {
  askForSource,
  closeUpdate,
  previewUpdate,
  type RefusedUpdate,
  useUpdate,
} from "./update-store.ts";

function RefusalDialog({ refused: { row, from, error } }: { refused: RefusedUpdate }): ReactNode {
  const typed = from.type === "remote" ? from.source : undefined;
  return (
    <Modal title="This version cannot be used" size="small" onClose={closeUpdate}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long list must scroll by keyboard */}
      <div className="panel-scroll panel-padding" tabIndex={0}>
        <FailureNotice error={error} />
      </div>
      <ActionBar summary="What you have is unchanged.">
        <Button onClick={closeUpdate}>Cancel</Button>
        <Button onClick={() => askForSource(row, typed)}>Change source</Button>
        <Button variant="primary" icon={RotateCcw} onClick={() => previewUpdate(row, from)}>
          Try again
        </Button>
      </ActionBar>
    </Modal>
  );
}

export function UpdateDialog(): ReactNode {
  const current = useUpdate();
  switch (current.step) {
    case "closed":
    case "reading":
      return null;
    case "asking":
      return <SourceDialog row={current.row} initial={current.source} />;
    case "refused":
      return <RefusalDialog refused={current} />;
    default:
      return <UpdateReview key={current.preview.token} current={current} />;
  }
}
