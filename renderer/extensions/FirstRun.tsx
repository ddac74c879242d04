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
import "./FirstRun.css";

const STEPS = [
  { title: "Import", text: "Bring in a skill or plugin. It arrives disabled, and nothing runs." },
  { title: "Review", text: "See what it can do in plain words, and read any of its files." },
  {
    title: "Enable",
    text: "Your approval seals those bytes. If one changes, it is out of service.",
  },
];

interface FirstRunProps {
  kind: ExtensionKind;
  state: AppState;
}

export function FirstRun({ kind, state }: FirstRunProps): ReactNode {
  return (
    <div className="panel-scroll">
      <div className="first-run">
        <SealMark size={56} />
        <h2>Nothing reaches your agent unless you approved those exact bytes.</h2>
        <ol className="first-run-steps card">
          {STEPS.map(({ title, text }) => (
            <li key={title}>
              <strong>{title}</strong>
              <p className="soft">{text}</p>
            </li>
          ))}
        </ol>
        <div className="cluster">
          <Button variant="primary" size="large" icon={Blocks} onClick={previewExample}>
            Try the reference plugin
          </Button>
          <Button size="large" icon={Compass} onClick={() => showShelf(kind, "discover")}>
            Discover {kind}s
          </Button>
          <Button size="large" icon={FolderInput} onClick={() => chooseImport("folder")}>
            Import a folder
          </Button>
          <Button size="large" icon={FolderOpen} onClick={() => attempt("chooseWorkspace", {})}>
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
