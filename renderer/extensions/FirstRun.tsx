import { Blocks, Compass, FolderInput, FolderOpen } from "lucide-react";
import type { ReactNode } from "react";
import type { ExtensionKind } from "../../shared/extension.ts";
import type { AppState } from "../../shared/ipc-results.ts";
import { startNewPackage } from "../authoring/authoring-store.ts";
import { chooseImport, previewExample } from "../import/import-store.ts";
import { AlreadyInstalled } from "../inventory/AlreadyInstalled.tsx";
import { attempt } from "../state/attempt.ts";
import { showShelf } from "../state/navigation-store.ts";
import { LockedOffer } from "../team/Lockfile.tsx";
import { Button } from "../ui/Button.tsx";
import { SealMark } from "../ui/SealMark.tsx";
import { SourceForm } from "./SourceForm.tsx";
import "./FirstRun.css";

interface FirstRunProps {
  kind: ExtensionKind;
  state: AppState;
}

export function FirstRun({ kind, state }: FirstRunProps): ReactNode {
  return (
    <div className="panel-scroll">
      <div className="first-run">
        <SealMark size={44} />
        <h2>Nothing reaches your agent unless you approved those exact bytes.</h2>
        <p className="soft">
          Name a skill or plugin, and see what it does. Nothing runs until you enable it.
        </p>
        <SourceForm kind={kind} />
        <div className="cluster">
          <Button icon={Blocks} onClick={previewExample}>
            Try the reference plugin
          </Button>
          <Button icon={Compass} onClick={() => showShelf(kind, "discover")}>
            Discover {kind}s
          </Button>
          <Button icon={FolderInput} onClick={() => chooseImport("folder")}>
            Import a folder
          </Button>
          <Button icon={FolderOpen} onClick={() => attempt("chooseWorkspace", {})}>
            Open a project
          </Button>
        </div>
        <LockedOffer state={state} />
        <AlreadyInstalled state={state} />
        <p className="faint">
          You can also drop a folder, archive, SKILL.md or manifest anywhere in this window,{" "}
          <button type="button" className="link" onClick={startNewPackage}>
            write your own
          </button>
          , or start with the{" "}
          <button type="button" className="link" onClick={() => showShelf("skill", "built-in")}>
            built-in skills
          </button>
          .
          {state.workspace.personal && (
            <>
              <br />
              You are in Personal, your home folder. Open a project to keep extensions with its
              code.
            </>
          )}
        </p>
      </div>
    </div>
  );
}
