import { type ReactNode, useCallback, useState } from "react";
import type { ReviewedSet } from "../../shared/team.ts";
import { useAppStore } from "../state/app-store.ts";
import { call } from "../state/bridge.ts";
import { useReply } from "../state/use-reply.ts";
import { Button } from "../ui/Button.tsx";
import { reviewerName } from "./actions.ts";
import { ReviewedSetDialog } from "./ReviewedSetDialog.tsx";
import "./EnableReviewed.css";

/** The dialog keeps the set that it opened with, so that it cannot change under the reader's eyes. */
export function EnableReviewed({ fingerprint }: { fingerprint: string }): ReactNode {
  const [opened, setOpened] = useState<ReviewedSet>();
  const reply = useReply(
    useCallback(() => call("getReviewedSet", { fingerprint }), [fingerprint]),
    useAppStore(),
  );
  const set = reply.step === "ready" ? reply.value : undefined;
  const pending = set?.extensions.filter(({ upToDate }) => !upToDate).length ?? 0;
  return (
    <>
      {set && pending > 0 && (
        <div className="enable-reviewed">
          <Button size="small" onClick={() => setOpened(set)}>
            <span className="truncate">
              Enable {pending} reviewed by {reviewerName(set.reviewer)}
            </span>
          </Button>
        </div>
      )}
      {opened && <ReviewedSetDialog set={opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}
