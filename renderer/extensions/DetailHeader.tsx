import { FolderOpen, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { partsOffText } from "../../shared/parts-off.ts";
import type { Review } from "../../shared/review.ts";
import type { Installed } from "../../shared/workspace.ts";
import { ReviewHeader } from "../review/ReviewHeader.tsx";
import { IconButton } from "../ui/Button.tsx";
import { Notice } from "../ui/Notice.tsx";
import { CheckNotice } from "../updates/CheckNotice.tsx";
import { VersionMenu } from "../updates/VersionMenu.tsx";
import { remove, showFolder } from "./actions.ts";
import { StatusBadge } from "./StatusBadge.tsx";

function PartsOffNotice({ row }: { row: Installed }): ReactNode {
  const off = partsOffText(row.partsOff);
  return (
    off !== "" && (
      <div className="review-notices">
        <Notice tone="warning" title={`Off: ${off}`}>
          <p>Each stays off until you tick it under Overview and approve it.</p>
        </Notice>
      </div>
    )
  );
}

export function DetailHeader({ row, review }: { row: Installed; review?: Review }): ReactNode {
  const actions = (
    <>
      <IconButton icon={FolderOpen} label="Show folder" onClick={() => showFolder(row)} />
      <IconButton icon={Trash2} label="Remove" onClick={() => remove(row)} />
    </>
  );
  // A broken extension has these as its main actions, in the bar below.
  const isBroken = row.status === "invalid" || row.status === "missing";
  const hasVersions = !row.inPlace && !(row.declared && row.status === "missing");
  return (
    <>
      <ReviewHeader
        subject={review ?? row}
        status={<StatusBadge row={row} />}
        actions={
          <>
            {hasVersions && <VersionMenu row={row} />}
            {!isBroken && actions}
          </>
        }
      />
      <PartsOffNotice row={row} />
      <CheckNotice row={row} />
    </>
  );
}
