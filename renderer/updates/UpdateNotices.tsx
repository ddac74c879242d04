import type { ReactNode } from "react";
import { describeOrigin } from "../../shared/origin.ts";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import type { OpenUpdate } from "./update-store.ts";

function headline({ row, preview }: OpenUpdate): string {
  if (preview.unchanged) {
    return "Nothing differs: this source holds exactly the files that you have";
  }
  if (row.status === "disabled") {
    return "Nothing is replaced until you approve this version, and it stays disabled";
  }
  return row.status === "enabled"
    ? "The version you have stays in service until you approve this one"
    : "Nothing is replaced until you approve this version";
}

export function UpdateNotices({ current }: { current: OpenUpdate }): ReactNode {
  const { origin, localEdits } = current.preview.review;
  return (
    <>
      <Notice tone="neutral" title={headline(current)}>
        {origin && (
          <p>
            Source:{" "}
            <code>
              <PackageText text={describeOrigin(origin)} />
            </code>
          </p>
        )}
      </Notice>
      {localEdits && (
        <Notice tone="warning" title="The installed files were edited, and this would replace them">
          <p>Nothing is merged. The Edits tab shows both sides.</p>
        </Notice>
      )}
    </>
  );
}
