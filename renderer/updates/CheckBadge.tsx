import { Check, CircleArrowUp, CircleHelp, type LucideIcon, Pin, Unlink } from "lucide-react";
import type { ReactNode } from "react";
import type { UpdateCheck } from "../../shared/discovery.ts";
import type { Installed } from "../../shared/workspace.ts";
import { Badge } from "../ui/Badge.tsx";
import type { Tone } from "../ui/tone.ts";
import { checkOf, useChecks } from "./checks-store.ts";

const RESULTS: Record<UpdateCheck["status"], { label: string; tone: Tone; icon: LucideIcon }> = {
  outdated: { label: "Update available", tone: "info", icon: CircleArrowUp },
  current: { label: "Up to date", tone: "neutral", icon: Check },
  pinned: { label: "Pinned", tone: "neutral", icon: Pin },
  "no-origin": { label: "No origin", tone: "neutral", icon: Unlink },
  unknown: { label: "Could not check", tone: "warning", icon: CircleHelp },
};

export function CheckBadge({ row }: { row: Installed }): ReactNode {
  const check = useChecks((checks) => checkOf(checks, row));
  if (check === undefined) {
    return null;
  }
  const { label, ...look } = RESULTS[check.status];
  return <Badge {...look}>{label}</Badge>;
}
