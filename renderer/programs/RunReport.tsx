import type { ReactNode } from "react";
import type { ProgramRun } from "../../shared/ipc-results.ts";
import type { Notification, ProgramResult } from "../../shared/program.ts";
import { ServerLog } from "../servers/ServerLog.tsx";
import { Badge } from "../ui/Badge.tsx";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import { LongList } from "../ui/LongList.tsx";
import { TONE_ICONS } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { TextView } from "../viewer/TextView.tsx";
import "../servers/ServersTab.css";

/** Says who is speaking, so that a plugin's words cannot pass for Plugseal's. */
function Said({ level, message }: Notification): ReactNode {
  const tone = level === "error" ? "danger" : level;
  return (
    <div className="card-row">
      <Badge tone={tone} icon={TONE_ICONS[tone]}>
        Plugin {level}
      </Badge>
      <p className="card-row-main">
        <PackageText layout="prose" text={message} />
      </p>
    </div>
  );
}

function Answer({ data = null, notifications }: ProgramResult): ReactNode {
  const text = typeof data === "string" ? data : JSON.stringify(data, null, 2);
  return (
    <>
      {data !== null && (
        <div className="server-output card">
          <TextView label="Result" text={text} />
        </div>
      )}
      {notifications.length > 0 && (
        <LongList className="card card-rows" items={notifications}>
          {(notification) => <Said {...notification} />}
        </LongList>
      )}
    </>
  );
}

export function RunReport({ run: { ending, log } }: { run: ProgramRun }): ReactNode {
  return (
    <>
      {"result" in ending && <Answer {...ending.result} />}
      {ending.type === "failed" && <FailureNotice error={ending.error} />}
      {log.length > 0 && <ServerLog lines={log} startsOpen={ending.type === "failed"} />}
    </>
  );
}
