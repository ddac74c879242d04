import { RotateCcw } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { Failure } from "../../shared/failure.ts";
import type { Preview } from "../../shared/ipc-results.ts";
import type { Installed } from "../../shared/workspace.ts";
import { useLinkOffer } from "../decide/LinkOffer.tsx";
import { RefusalDialog } from "../decide/RefusalDialog.tsx";
import { ReviewDialog } from "../decide/ReviewDialog.tsx";
import { reportActivated, subjectOf } from "../decide/report.ts";
import { answer, type ImportSet, type Open } from "../decide/review-store.ts";
import { type Choice, useChoices } from "../decide/use-choices.ts";
import { clearPicked } from "../discover/discover-store.ts";
import { pinsOf } from "../review/use-ticks.ts";
import { call } from "../state/bridge.ts";
import { showExtension } from "../state/navigation-store.ts";
import { showToast } from "../state/toast-store.ts";
import { Button } from "../ui/Button.tsx";
import { DeclareOffer } from "./DeclareOffer.tsx";
import { freeIds, isIdTaken } from "./free-id.ts";
import { importStanding, NO_ID } from "./import-standing.ts";
import { chooseImport, previewAgain } from "./import-store.ts";
import { NameClash } from "./NameClash.tsx";

function showArrived([first]: Installed[]): void {
  clearPicked();
  if (first !== undefined) {
    showExtension(first);
  }
}

function reportCopied(verb: string, rows: Installed[]): void {
  showArrived(rows);
  const hint =
    rows.length === 1
      ? "It is disabled until you enable it."
      : "They are disabled until you enable them.";
  showToast({ tone: "success", message: `${verb} ${subjectOf(rows)}.`, hint });
}

function Refused({ set, error }: { set: ImportSet; error: Failure }): ReactNode {
  return (
    <RefusalDialog
      title="This cannot be imported"
      summary="Nothing was copied or run."
      error={error}
    >
      {set.items[0]?.offer ? (
        <Button variant="primary" icon={RotateCcw} onClick={() => previewAgain(set)}>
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
    </RefusalDialog>
  );
}

interface ImportReviewProps {
  open: Open<ImportSet>;
  installed: Installed[];
}

export function ImportReview({ open, installed: now }: ImportReviewProps): ReactNode {
  const { set, step } = open;
  const { items } = set;
  // What arrives while the dialog closes must not clash with itself.
  const [installed, setInstalled] = useState(now);
  if (step !== "working" && installed !== now) {
    setInstalled(now);
  }
  const { taken, suggested, digests } = useMemo(() => {
    const previews = items.flatMap(({ outcome }) => (outcome.ok ? [outcome.value] : []));
    const reviews = previews.map(({ review }) => review);
    const all = [...installed, ...reviews];
    const clashing = previews.filter(({ nameTaken }) => nameTaken).map(({ review }) => review);
    return {
      taken: all,
      suggested: freeIds(all, clashing),
      digests: new Set(installed.map(({ digest }) => digest)),
    };
  }, [items, installed]);
  const newIdOf = ({ read, newId }: Choice<Preview>): string | undefined =>
    read.nameTaken ? (newId ?? suggested.get(read.review)) : undefined;

  const [link, offer] = useLinkOffer(set.agents);
  const choices = useChoices(items, (choice) =>
    importStanding(choice, {
      // A suggestion is known to be free, and most keep theirs.
      taken: choice.newId === undefined ? [] : taken,
      newId: newIdOf(choice),
      isInstalled: digests.has(choice.read.review.digest),
    }),
  );
  const chosen = choices.included.map(({ choice }) => choice);
  const only = items.length === 1 ? items[0] : undefined;
  if (only?.outcome.ok === false) {
    return <Refused set={set} error={only.outcome.error} />;
  }

  function takenAs(choice: Choice<Preview>): { token: string; as?: string } {
    const id = newIdOf(choice)?.trim();
    return { token: choice.read.token, ...(id !== undefined && { as: id }) };
  }

  async function copy(): Promise<void> {
    const rows = await answer(set, call("importPreviews", { previews: chosen.map(takenAs) }));
    if (rows !== undefined) {
      reportCopied("Imported", rows);
    }
  }

  async function declare({ token }: Preview): Promise<void> {
    const row = await answer(set, call("declarePreview", { token }));
    if (row !== undefined) {
      reportCopied("Declared", [row]);
    }
  }

  async function enable(): Promise<void> {
    const previews = chosen.map((each) => ({ ...takenAs(each), boundaries: pinsOf(each.ticked) }));
    const activated = await answer(set, call("install", { previews, link }));
    if (activated !== undefined) {
      showArrived(activated.extensions);
      reportActivated(
        activated,
        chosen.map(({ read: { review }, ticked }) => ({ review, ticked })),
      );
    }
  }

  function notices(choice: Choice<Preview>, index: number): ReactNode {
    const { read, choose } = choice;
    const newId = newIdOf(choice);
    if (newId === undefined) {
      return (
        only && (
          <DeclareOffer
            preview={read}
            disabled={step !== "ready"}
            onDeclare={() => declare(read)}
          />
        )
      );
    }
    return (
      <NameClash
        preview={read}
        newId={newId}
        isTaken={newId.trim() !== "" && choices.entries[index]?.unsettled === NO_ID}
        isInstalled={only !== undefined || isIdTaken(installed, read.review)}
        onChange={(id) => choose({ newId: id })}
      />
    );
  }

  return (
    <ReviewDialog
      title="Review before import"
      open={open}
      choices={choices}
      notices={notices}
      options={() => offer}
      actions={[
        { verb: "Import", title: "Copies the files in, disabled. Nothing runs.", run: copy },
        { verb: "Enable", title: "Imports, and approves with the ticked parts.", run: enable },
      ]}
      onAgain={() => previewAgain(set)}
    />
  );
}
