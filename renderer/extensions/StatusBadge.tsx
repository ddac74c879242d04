import {
  CircleCheck,
  CircleDashed,
  Contrast,
  FolderX,
  type LucideIcon,
  OctagonAlert,
  TriangleAlert,
} from "lucide-react";
import type { ReactNode } from "react";
import { partsOffText } from "../../shared/parts-off.ts";
import type { Installed, Status } from "../../shared/workspace.ts";
import { Badge } from "../ui/Badge.tsx";
import type { Tone } from "../ui/tone.ts";

const STATUSES: Record<Status, { label: string; tone: Tone; icon: LucideIcon }> = {
  enabled: { label: "Enabled", tone: "success", icon: CircleCheck },
  disabled: { label: "Disabled", tone: "neutral", icon: CircleDashed },
  changed: { label: "Changed", tone: "warning", icon: TriangleAlert },
  invalid: { label: "Invalid", tone: "danger", icon: OctagonAlert },
  missing: { label: "Missing", tone: "danger", icon: FolderX },
};

export function StatusBadge({ row: { status, partsOff } }: { row: Installed }): ReactNode {
  if (partsOffText(partsOff) !== "") {
    return (
      <Badge tone="warning" icon={Contrast}>
        Enabled in part
      </Badge>
    );
  }
  const { label, tone, icon } = STATUSES[status];
  // Green says that every part is on, which the first list does not know yet.
  const isUnsure = status === "enabled" && partsOff === undefined;
  return (
    <Badge tone={isUnsure ? "neutral" : tone} icon={icon}>
      {label}
    </Badge>
  );
}
