import type { ReactNode } from "react";
import type { Severity } from "../../shared/extension.ts";
import { Badge } from "../ui/Badge.tsx";
import { TONE_ICONS } from "../ui/Notice.tsx";
import type { Tone } from "../ui/tone.ts";
import "./SeverityBadge.css";

const SEVERITIES: Record<Severity, { label: string; tone: Tone }> = {
  high: { label: "High", tone: "danger" },
  medium: { label: "Medium", tone: "warning" },
  low: { label: "Low", tone: "neutral" },
};

export function SeverityBadge({ severity }: { severity: Severity }): ReactNode {
  const { label, tone } = SEVERITIES[severity];
  return (
    <span className="severity">
      <Badge tone={tone} icon={TONE_ICONS[tone]}>
        {label}
      </Badge>
    </span>
  );
}
