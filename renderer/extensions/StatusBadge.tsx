import {
  CircleCheck,
  CircleDashed,
  FolderX,
  type LucideIcon,
  OctagonAlert,
  TriangleAlert,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Status } from "../../shared/workspace.ts";
import { Badge } from "../ui/Badge.tsx";
import type { Tone } from "../ui/tone.ts";

const STATUSES: Record<Status, { label: string; tone: Tone; icon: LucideIcon }> = {
  enabled: { label: "Enabled", tone: "success", icon: CircleCheck },
  disabled: { label: "Disabled", tone: "neutral", icon: CircleDashed },
  changed: { label: "Changed", tone: "warning", icon: TriangleAlert },
  invalid: { label: "Invalid", tone: "danger", icon: OctagonAlert },
  missing: { label: "Missing", tone: "danger", icon: FolderX },
};

export function StatusBadge({ status }: { status: Status }): ReactNode {
  const { label, ...look } = STATUSES[status];
  return <Badge {...look}>{label}</Badge>;
}
