import type { ReactNode } from "react";
import { describeOrigin } from "../../shared/origin.ts";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import type { OpenUpdate } from "./update-store.ts";

function headline({ row, preview }: OpenUpdate): string {
  if (preview.unchanged) {
    return "Nothing differs: this source holds exactly the files that you have";
  }
  return row.status === "enabled"
    ? "The version you have stays in service until you approve this one"
    : "The version you have stays in place until you approve this one";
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
          <p>Nothing is merged. Compare both sides under Your edits.</p>
        </Notice>
      )}
    </>
  );
}
