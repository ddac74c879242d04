import {
  CircleCheck,
  CircleDashed,
  Clock,
  Contrast,
  FileDiff,
  type LucideIcon,
  OctagonPause,
  ShieldOff,
  TriangleAlert,
} from "lucide-react";
import type { ReactNode } from "react";
import type { DeliveryState } from "../../shared/delivery.ts";
import { Badge } from "../ui/Badge.tsx";
import type { Tone } from "../ui/tone.ts";

const STATES: Record<DeliveryState, { label: string; tone: Tone; icon: LucideIcon }> = {
  delivered: { label: "Delivered", tone: "success", icon: CircleCheck },
  partial: { label: "Partly delivered", tone: "warning", icon: Contrast },
  pending: { label: "Pending", tone: "info", icon: Clock },
  disabled: { label: "Disabled", tone: "neutral", icon: CircleDashed },
  blocked: { label: "Blocked", tone: "warning", icon: OctagonPause },
  revoked: { label: "Revoked", tone: "warning", icon: ShieldOff },
  drifted: { label: "Drifted", tone: "warning", icon: FileDiff },
  conflicted: { label: "Conflicted", tone: "danger", icon: TriangleAlert },
};

export function StateBadge({ state, label }: { state: DeliveryState; label?: string }): ReactNode {
  const { label: usual, ...look } = STATES[state];
  return <Badge {...look}>{label ?? usual}</Badge>;
}
