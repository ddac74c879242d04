import { Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { agentsInWords } from "../../shared/agent-names.ts";
import { agentsOf } from "../../shared/delivery.ts";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import { type Adopted, deliveredInWords, distinctNotes } from "../../shared/inventory.ts";
import { count } from "../../shared/wording.ts";
import { Notes } from "../agents/Notes.tsx";
import { useAppStore } from "../state/app-store.ts";
import { attempt } from "../state/attempt.ts";
import { showExtension } from "../state/navigation-store.ts";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { LongList } from "../ui/LongList.tsx";
import { Modal } from "../ui/Modal.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { closeAdoption, undoAdoption, useAdoption } from "./adoption-store.ts";
import { LeftAloneNotice } from "./LeftAloneNotice.tsx";

/** From a project, one of Personal's is out of sight until the user goes there. */
async function open({ extension, personal, kind }: Adopted): Promise<void> {
  const connection = useAppStore.getState();
  closeAdoption();
  if (connection.step === "ready" && connection.state.workspace.personal !== personal) {
    await attempt("switchWorkspace", { root: connection.state.personal.root });
  }
  showExtension(extension, kind === "server" ? "Servers" : undefined);
}

function summaryOf(adopted: Adopted): string {
  const { kind, needed, vaulted, deliveries } = adopted;
  const isServer = kind === "server";
  const sentences = [
    deliveredInWords(adopted),
    ...new Set(
      deliveries.flatMap(({ reason, parts }) => parts?.map((part) => part.reason) ?? reason),
    ),
    vaulted.length > 0 && `Saved in the vault: ${vaulted.join(", ")}.`,
    isServer && needed.length > 0 && `It needs a value for ${needed.join(", ")}.`,
    isServer && "Open it to see whether its tools wait for your approval.",
  ];
  return sentences.filter(Boolean).join(" ");
}

function AdoptedRow({ adopted }: { adopted: Adopted }): ReactNode {
  const { name } = adopted.extension;
  return (
    <div className="card-row">
      <div className="card-row-main">
        <div className="cluster">
          <strong>
            <PackageText text={name} />
          </strong>
          {adopted.personal && <Badge tone="info">Personal</Badge>}
        </div>
        <p className="faint">
          <PackageText text={summaryOf(adopted)} />
        </p>
      </div>
      <Button size="small" label={`Open ${revealOnOneLine(name)}`} onClick={() => open(adopted)}>
        Open
      </Button>
    </div>
  );
}

export function AdoptionResultDialog(): ReactNode {
  const { result } = useAdoption();
  if (result === undefined) {
    return null;
  }
  const { adopted, left } = result;
  const linked = agentsOf(adopted.map((each) => ({ agents: each.linked })));
  const undoable = adopted
    .filter(({ kind }) => kind !== "server")
    .map(({ extension, personal }) => ({ ...extension, personal }));
  const title =
    adopted.length > 0 ? `Adopted ${count(adopted.length, "extension")}` : "Nothing was adopted";
  const summary = undoable.length > 0 && "You can also undo this later, under Agents.";
  return (
    <Modal title={title} size="small" onClose={closeAdoption}>
      <div className="panel-scroll">
        <div className="panel-padding stack">
          {linked.length > 0 && <p>Linked {agentsInWords(linked)}.</p>}
          <LeftAloneNotice left={left} />
          {adopted.length > 0 && (
            <LongList className="card card-rows" items={adopted}>
              {(each) => <AdoptedRow adopted={each} />}
            </LongList>
          )}
          <Notes title="Still to do" notes={distinctNotes(adopted)} />
        </div>
      </div>
      <ActionBar summary={summary}>
        {undoable.length > 0 && (
          <Button icon={Undo2} onClick={() => undoAdoption(undoable)}>
            {undoable.length < adopted.length ? "Undo all but servers" : "Undo"}
          </Button>
        )}
        <Button variant="primary" onClick={closeAdoption}>
          Done
        </Button>
      </ActionBar>
    </Modal>
  );
}
