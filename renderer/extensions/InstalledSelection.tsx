import { type ReactNode, useTransition } from "react";
import { partsOffText } from "../../shared/parts-off.ts";
import { formatNumber } from "../../shared/wording.ts";
import type { Installed } from "../../shared/workspace.ts";
import { reviewInstalled } from "../decide/open-installed.ts";
import { Button } from "../ui/Button.tsx";
import { SelectionBar } from "../ui/SelectionBar.tsx";
import { checkOf, useChecks } from "../updates/checks-store.ts";
import { reviewUpdates } from "../updates/update-store.ts";
import { disableAll, removeAll } from "./actions.ts";

interface InstalledSelectionProps {
  rows: Installed[];
  hidden: number;
  onClear: () => void;
}

function awaitsApproval({ status, partsOff }: Installed): boolean {
  return status === "disabled" || status === "changed" || partsOffText(partsOff) !== "";
}

/** Offers each action that applies to some of the rows, and says to how many. */
export function InstalledSelection({ rows, hidden, onClear }: InstalledSelectionProps): ReactNode {
  const checks = useChecks();
  const [isBusy, run] = useTransition();
  const outdated = rows.filter((row) => checkOf(checks, row)?.status === "outdated");
  const actions = [
    { verb: "Remove", rows, act: removeAll },
    { verb: "Disable", rows: rows.filter(({ status }) => status !== "disabled"), act: disableAll },
    { verb: "Update", rows: outdated, act: reviewUpdates },
    { verb: "Enable", rows: rows.filter(awaitsApproval), act: reviewInstalled },
  ].filter((action) => action.rows.length > 0);
  return (
    <SelectionBar picked={rows.length} hidden={hidden} onClear={onClear}>
      {actions.map(({ verb, rows: its, act }) => (
        <Button key={verb} disabled={isBusy} onClick={() => run(() => act(its))}>
          {verb} {formatNumber(its.length)}
        </Button>
      ))}
    </SelectionBar>
  );
}
