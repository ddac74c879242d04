import { Ban, CircleDashed, Layers, ListChecks, type LucideIcon, OctagonPause } from "lucide-react";
import type { ReactNode } from "react";
import type { SelectionState } from "../../shared/requirements.ts";
import { Badge } from "../ui/Badge.tsx";
import type { Tone } from "../ui/tone.ts";

const SELECTIONS: Record<SelectionState, { label: string; tone: Tone; icon: LucideIcon }> = {
  selected: { label: "Selected", tone: "info", icon: ListChecks },
  unselected: { label: "Not selected", tone: "neutral", icon: CircleDashed },
  blocked: { label: "Blocked", tone: "warning", icon: OctagonPause },
  declined: { label: "Declined", tone: "neutral", icon: Ban },
  shadowed: { label: "Shadowed", tone: "warning", icon: Layers },
};

export function SelectionBadge({ state }: { state: SelectionState }): ReactNode {
  const { label, ...look } = SELECTIONS[state];
  return <Badge {...look}>{label}</Badge>;
}
