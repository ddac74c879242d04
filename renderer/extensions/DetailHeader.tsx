import { FolderOpen, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Review } from "../../shared/review.ts";
import type { Installed } from "../../shared/workspace.ts";
import { ReviewHeader } from "../review/ReviewHeader.tsx";
import { IconButton } from "../ui/Button.tsx";
import { CheckNotice } from "../updates/CheckNotice.tsx";
import { VersionMenu } from "../updates/VersionMenu.tsx";
import { remove, showFolder } from "./actions.ts";
import { StatusBadge } from "./StatusBadge.tsx";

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
        status={<StatusBadge status={row.status} />}
        actions={
          <>
            {hasVersions && <VersionMenu row={row} />}
            {!isBroken && actions}
          </>
        }
      />
      <CheckNotice row={row} />
    </>
  );
}
