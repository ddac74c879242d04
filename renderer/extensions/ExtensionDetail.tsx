import type { ReactNode } from "react";
import type { Installed } from "../../shared/workspace.ts";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { Unanswered } from "../ui/Replied.tsx";
import { disable } from "./actions.ts";
import { InvalidDetail, MissingDetail } from "./BrokenDetail.tsx";
import { NotFetchedDetail } from "./Declared.tsx";
import { DetailHeader } from "./DetailHeader.tsx";
import { ReviewedDetail } from "./ReviewedDetail.tsx";
import { useReview } from "./use-review.ts";

function ReadableDetail({ row }: { row: Installed }): ReactNode {
  const reply = useReview(row);
  if (reply.step === "ready") {
    return <ReviewedDetail row={row} review={reply.value} />;
  }
  return (
    <>
      <div className="panel-scroll">
        <DetailHeader row={row} />
        <Unanswered reply={reply} waiting="Reading its files…" />
      </div>
      <ActionBar>
        {reply.step === "failed" && row.status !== "disabled" && (
          <Button onClick={() => disable(row)}>Disable</Button>
        )}
      </ActionBar>
    </>
  );
}

export function ExtensionDetail({ row }: { row: Installed }): ReactNode {
  if (row.status === "missing" && row.declared !== undefined) {
    return <NotFetchedDetail row={row} declared={row.declared} />;
  }
  if (row.status === "missing") {
    return <MissingDetail row={row} />;
  }
  return row.status === "invalid" ? <InvalidDetail row={row} /> : <ReadableDetail row={row} />;
}
