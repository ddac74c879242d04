import { type ReactNode, useTransition } from "react";
import type { Outcome } from "../../shared/ipc-bridge.ts";
import type { AppState, LockfileState } from "../../shared/ipc-results.ts";
import { LOCKFILE } from "../../shared/team.ts";
import { count } from "../../shared/wording.ts";
import { call } from "../state/bridge.ts";
import { useReply } from "../state/use-reply.ts";
import { Button } from "../ui/Button.tsx";
import { LongList } from "../ui/LongList.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Replied } from "../ui/Replied.tsx";
import { Section } from "../ui/Section.tsx";
import { restoreLocked, writeLockfile } from "./actions.ts";

function getLockfile(): Promise<Outcome<LockfileState | null>> {
  return call("getLockfile", {});
}

function RestoreButton(): ReactNode {
  const [isBusy, run] = useTransition();
  return (
    <Button size="small" disabled={isBusy} onClick={() => run(restoreLocked)}>
      Restore from lockfile
    </Button>
  );
}

function summaryOf(lockfile: LockfileState | null): string {
  if (lockfile === null) {
    return "None yet. With one, teammates and CI get the same bytes.";
  }
  const locked = `${LOCKFILE} names ${count(lockfile.entries, "extension")}`;
  return lockfile.differences.length > 0
    ? `${locked}.`
    : `${locked}, and matches what is installed.`;
}

function LockfileCard({ lockfile }: { lockfile: LockfileState | null }): ReactNode {
  const differences = lockfile?.differences ?? [];
  return (
    <div className="card card-rows">
      <div className="stack">
        <p className="soft">{summaryOf(lockfile)}</p>
        {differences.length > 0 && (
          <LongList className="faint" items={differences} first={5}>
            {({ id, message }) => <PackageText text={`${id}: ${message}`} />}
          </LongList>
        )}
        {(lockfile === null || differences.length > 0) && (
          <div className="cluster">
            <Button size="small" onClick={writeLockfile}>
              Write lockfile
            </Button>
            {differences.some(({ code }) => code !== "extra") && <RestoreButton />}
          </div>
        )}
      </div>
    </div>
  );
}

export function Lockfile({ state }: { state: AppState }): ReactNode {
  const reply = useReply(getLockfile, state);
  return (
    <Section heading="h2" title="Lockfile">
      <Replied reply={reply} waiting="Reading the lockfile…">
        {(lockfile) => <LockfileCard lockfile={lockfile} />}
      </Replied>
    </Section>
  );
}

/** For the first-run screen, which is what a teammate sees in a fresh clone. */
export function LockedOffer({ state }: { state: AppState }): ReactNode {
  const reply = useReply(getLockfile, state);
  const entries = reply.step === "ready" ? (reply.value?.entries ?? 0) : 0;
  if (entries === 0) {
    return null;
  }
  return (
    <div className="first-run-section">
      <Notice
        tone="info"
        title={`This workspace locks ${count(entries, "extension")}`}
        action={<RestoreButton />}
      >
        <p>Restoring brings in exactly those bytes, disabled.</p>
      </Notice>
    </div>
  );
}
