import type { ReactNode } from "react";
import type { UpdatePreview } from "../../shared/ipc-results.ts";
import { describeOrigin } from "../../shared/origin.ts";
import type { Status } from "../../shared/workspace.ts";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";

interface UpdateNoticesProps {
  /** Of the installed version. */
  status?: Status;
  preview: UpdatePreview;
}

function headline({ status, preview }: UpdateNoticesProps): string {
  if (preview.unchanged) {
    return "Nothing differs: this source holds exactly the files that you have";
  }
  if (status === "disabled") {
    return "Nothing is replaced until you approve this version, and it stays disabled";
  }
  return status === "enabled"
    ? "The version you have stays in service until you approve this one"
    : "Nothing is replaced until you approve this version";
}

export function UpdateNotices(props: UpdateNoticesProps): ReactNode {
  const { origin, localEdits } = props.preview.review;
  return (
    <>
      <Notice tone="neutral" title={headline(props)}>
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
