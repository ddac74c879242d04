import type { ReactNode } from "react";
import type { Check, Diagnosis } from "../../shared/health.ts";
import { count } from "../../shared/wording.ts";
import { Badge } from "../ui/Badge.tsx";
import { LongList } from "../ui/LongList.tsx";
import { NextStep } from "../ui/NextStep.tsx";
import { Notice, TONE_ICONS } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import type { Tone } from "../ui/tone.ts";
import "./DiagnosisReport.css";

const STATUSES: Record<Check["status"], { label: string; tone: Tone; rank: number }> = {
  failed: { label: "Failed", tone: "danger", rank: 0 },
  warning: { label: "Warning", tone: "warning", rank: 1 },
  ok: { label: "OK", tone: "success", rank: 2 },
};

function CheckRow({ status, message, hint }: Check): ReactNode {
  const { label, tone } = STATUSES[status];
  return (
    <div className="card-row">
      <span className="check-status">
        <Badge tone={tone} icon={TONE_ICONS[tone]}>
          {label}
        </Badge>
      </span>
      <div className="card-row-main">
        <PackageText text={message} />
        {hint && (
          <p className="soft">
            <NextStep hint={hint} />
          </p>
        )}
      </div>
    </div>
  );
}

export function DiagnosisReport({ checks, fixed }: Diagnosis): ReactNode {
  const failed = checks.filter(({ status }) => status === "failed").length;
  const worstFirst = checks.toSorted((a, b) => STATUSES[a.status].rank - STATUSES[b.status].rank);
  return (
    <>
      {fixed && (
        <Notice tone="info" title={fixed.length > 0 ? "Repaired" : "Nothing was repaired"}>
          <LongList items={fixed} first={10}>
            {(line) => <PackageText text={line} />}
          </LongList>
        </Notice>
      )}
      {failed > 0 ? (
        <Notice tone="danger" title={`${count(failed, "check")} failed.`} />
      ) : (
        <Notice tone="success" title="No check failed." />
      )}
      <LongList className="card card-rows" items={worstFirst}>
        {(check) => <CheckRow {...check} />}
      </LongList>
    </>
  );
}
