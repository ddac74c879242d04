import type { ReactNode } from "react";
import { partsOffText } from "../../shared/parts-off.ts";
import type { Installed } from "../../shared/workspace.ts";
import { SelectionBadge } from "../requirements/SelectionBadge.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { CheckBadge } from "../updates/CheckBadge.tsx";
import { IncompleteBadge } from "./Incomplete.tsx";
import { StatusBadge } from "./StatusBadge.tsx";
import "./ExtensionRow.css";

// More than a row has room for. The detail pane shows the rest.
const SUMMARY_LENGTH = 160;

function summaryOf({
  status,
  standing: selection,
  declared,
  description,
  error,
  partsOff,
}: Installed): string {
  if (status === "changed") {
    return "Out of service until you review it";
  }
  if (status === "missing") {
    return declared ? "Declared, and not here" : "Its folder is gone";
  }
  const off = partsOffText(partsOff);
  return (
    error?.problems?.[0]?.message ??
    error?.message ??
    selection?.reasons[0]?.message ??
    (off === "" ? description : `Off: ${off}`)
  );
}

interface ExtensionRowProps {
  row: Installed;
  /** Another row has the same name, so only the id tells them apart. */
  showsId: boolean;
}

export function ExtensionRow({ row, showsId }: ExtensionRowProps): ReactNode {
  return (
    <>
      <div className="extension-row-line">
        <strong className="truncate">
          <PackageText text={showsId ? row.id : row.name} />
        </strong>
        <StatusBadge row={row} />
      </div>
      <div className="extension-row-line">
        <p className="faint truncate">
          <PackageText text={summaryOf(row).slice(0, SUMMARY_LENGTH)} />
        </p>
        {row.standing && <SelectionBadge state={row.standing.state} />}
        <IncompleteBadge row={row} />
        <CheckBadge row={row} />
      </div>
    </>
  );
}
