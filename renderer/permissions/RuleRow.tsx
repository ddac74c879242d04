import { Ban, Check, CircleHelp, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Rule, Verdict } from "../../shared/permissions.ts";
import { Badge } from "../ui/Badge.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import type { Tone } from "../ui/tone.ts";
import { Origin } from "./Origin.tsx";

export const VERDICT_LOOKS: Record<Verdict, { label: string; icon: LucideIcon; tone: Tone }> = {
  allow: { label: "Allow", icon: Check, tone: "success" },
  ask: { label: "Ask", icon: CircleHelp, tone: "warning" },
  deny: { label: "Deny", icon: Ban, tone: "danger" },
};

export function VerdictBadge({ verdict }: { verdict: Verdict }): ReactNode {
  const { label, icon, tone } = VERDICT_LOOKS[verdict];
  return (
    <span className="rule-verdict">
      <Badge tone={tone} icon={icon}>
        {label}
      </Badge>
    </span>
  );
}

export function RuleRow({ rule, children }: { rule: Rule; children?: ReactNode }): ReactNode {
  return (
    <div className="card-row">
      <VerdictBadge verdict={rule.verdict} />
      <div className="card-row-main">
        <code>
          <PackageText text={rule.key} />
        </code>
        {rule.pattern !== undefined && (
          <code className="rule-pattern">
            <PackageText layout="exact" text={rule.pattern} />
          </code>
        )}
        <p className="faint">
          <Origin of={rule} />
          {rule.note && <PackageText text={` · ${rule.note}`} />}
        </p>
      </div>
      {children}
    </div>
  );
}
