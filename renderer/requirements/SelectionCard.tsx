import { ListChecks } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Selection, SelectionOrigin } from "../../shared/requirements.ts";
import type { Installed } from "../../shared/workspace.ts";
import { refOf } from "../extensions/actions.ts";
import { attempt } from "../state/attempt.ts";
import { Button } from "../ui/Button.tsx";
import { LongList } from "../ui/LongList.tsx";
import { NextStep } from "../ui/NextStep.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { DeclineDialog } from "./DeclineDialog.tsx";
import { SelectionBadge } from "./SelectionBadge.tsx";

const ORIGINS: Record<SelectionOrigin, string> = {
  source: "its source",
  local: "you",
  dependency: "a plugin that requires it",
};

function summaryOf({ state, origins }: Selection): string {
  const wanted = new Intl.ListFormat("en").format(origins.map((origin) => ORIGINS[origin]));
  const service = state === "selected" ? "Selecting approves nothing." : "It is out of service.";
  return origins.length > 0 ? `Wanted by ${wanted}. ${service}` : service;
}

interface SelectionReasonsProps {
  selection: Selection;
  /** Set in the review that the actions lead to. */
  withoutActions?: boolean;
}

export function SelectionReasons({ selection, withoutActions }: SelectionReasonsProps): ReactNode {
  return (
    selection.reasons.length > 0 && (
      <LongList items={selection.reasons} first={5}>
        {({ message, hint }) => (
          <>
            <PackageText text={message} />{" "}
            {(typeof hint === "string" || !withoutActions) && <NextStep hint={hint} />}
          </>
        )}
      </LongList>
    )
  );
}

interface SelectionCardProps {
  row: Installed;
  selection: Selection;
  onReview: () => void;
}

export function SelectionCard({ row, selection, onReview }: SelectionCardProps): ReactNode {
  const [isDeclining, setDeclining] = useState(false);
  const isOwnChoice = selection.origins.includes("local");
  const ref = refOf(row);
  return (
    <section className="card card-rows" aria-label="Selection">
      <div className="stack">
        <div className="card-row">
          <SelectionBadge state={selection.state} />
          <p className="card-row-main soft">{summaryOf(selection)}</p>
        </div>
        <SelectionReasons selection={selection} />
        <div className="cluster">
          <Button
            size="small"
            variant={selection.state === "blocked" ? "primary" : "secondary"}
            icon={ListChecks}
            onClick={onReview}
          >
            Review with all it requires
          </Button>
          <Button
            size="small"
            title="A plugin is used only while you, its source or another plugin wants it"
            onClick={() => attempt(isOwnChoice ? "unselect" : "select", ref)}
          >
            {isOwnChoice ? "Unselect" : "Select it yourself"}
          </Button>
          {selection.declined ? (
            <Button size="small" onClick={() => attempt("undecline", ref)}>
              Take the decline back
            </Button>
          ) : (
            <Button
              size="small"
              title="Keep it out of service, whoever wants it"
              onClick={() => setDeclining(true)}
            >
              Decline
            </Button>
          )}
        </div>
        {isDeclining && <DeclineDialog row={row} onClose={() => setDeclining(false)} />}
      </div>
    </section>
  );
}
