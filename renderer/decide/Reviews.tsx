import type { ReactNode } from "react";
import type { AppState } from "../../shared/ipc-results.ts";
import { ImportReview } from "../import/ImportReview.tsx";
import { AdoptionReview } from "../inventory/AdoptionReview.tsx";
import { SourceDialog } from "../updates/SourceDialog.tsx";
import { UpdateReview } from "../updates/UpdateReview.tsx";
import { EnableReview } from "./EnableReview.tsx";
import { useReviews } from "./review-store.ts";

export function Reviews({ state }: { state: AppState }): ReactNode {
  const current = useReviews();
  if (current.step === "asking") {
    return <SourceDialog row={current.row} initial={current.source} />;
  }
  if (!("set" in current)) {
    return null;
  }
  const { set } = current;
  if (set.purpose === "import") {
    return <ImportReview open={{ ...current, set }} installed={state.extensions} />;
  }
  if (set.purpose === "adopt") {
    return <AdoptionReview open={{ ...current, set }} />;
  }
  return set.purpose === "enable" ? (
    <EnableReview open={{ ...current, set }} />
  ) : (
    <UpdateReview open={{ ...current, set }} />
  );
}
