import { FileSearch, FolderOpen, RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import type { Failure } from "../../shared/failure.ts";
import { loadState } from "../state/app-store.ts";
import { attempt } from "../state/attempt.ts";
import { Button } from "../ui/Button.tsx";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import "../ui/ErrorPage.css";

export function WorkspaceError({ error }: { error: Failure }): ReactNode {
  const isDamaged = error.code === "state-unreadable" && error.message.includes("ledger.json");
  return (
    <div className="panel-scroll">
      <div className="error-page stack">
        <h1>This workspace cannot be read</h1>
        <FailureNotice error={error} />
        {isDamaged && (
          <p className="soft">
            Plugseal keeps this workspace's approvals in that file. Your skills and plugins are
            untouched: if you start afresh, you review and enable them again.
          </p>
        )}
        <div className="cluster">
          <Button variant="primary" icon={RotateCcw} onClick={loadState}>
            Try again
          </Button>
          {isDamaged && (
            <Button icon={FileSearch} onClick={() => attempt("showLedger", {})}>
              Show the file
            </Button>
          )}
          <Button icon={FolderOpen} onClick={() => attempt("chooseWorkspace", {})}>
            Open another project
          </Button>
        </div>
      </div>
    </div>
  );
}
