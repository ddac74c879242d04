import { FolderOpen, RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import type { Failure } from "../../shared/failure.ts";
import { loadState } from "../state/app-store.ts";
import { attempt } from "../state/attempt.ts";
import { Button } from "../ui/Button.tsx";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import "../ui/ErrorPage.css";

export function WorkspaceError({ error }: { error: Failure }): ReactNode {
  return (
    <div className="panel-scroll">
      <div className="error-page stack">
        <h1>This workspace cannot be read</h1>
        <FailureNotice error={error} />
        <div className="cluster">
          <Button variant="primary" icon={RotateCcw} onClick={loadState}>
            Try again
          </Button>
          <Button icon={FolderOpen} onClick={() => attempt("chooseWorkspace", {})}>
            Open another project
          </Button>
        </div>
      </div>
    </div>
  );
}
