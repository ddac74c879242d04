import type { ReactNode } from "react";
import type { UpdateCheck } from "../../shared/discovery.ts";
import type { Installed } from "../../shared/workspace.ts";
import { Button } from "../ui/Button.tsx";
import { NextStep } from "../ui/NextStep.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { checkOf, checkUpdates, useChecks } from "./checks-store.ts";
import { askForSource, previewUpdate } from "./update-store.ts";

function Result({ row, check }: { row: Installed; check: UpdateCheck }): ReactNode {
  const changeSource = (
    <Button size="small" onClick={() => askForSource(row)}>
      Change source
    </Button>
  );
  switch (check.status) {
    case "current":
      return null;
    case "outdated": {
      const review = (
        <Button
          variant="primary"
          size="small"
          onClick={() => previewUpdate(row, { type: "origin" })}
        >
          Review update
        </Button>
      );
      return (
        <Notice tone="info" title="An update is available" action={review}>
          <p>Nothing changes until you have read it and approved it.</p>
        </Notice>
      );
    }
    case "pinned":
      return (
        <Notice tone="neutral" title="Pinned to one commit or version" action={changeSource}>
          <p>To get updates, follow a branch, a tag or a range.</p>
        </Notice>
      );
    case "no-origin":
      return (
        <Notice tone="neutral" title="It has no verified origin to check" action={changeSource}>
          <p>To get updates, say where it comes from.</p>
        </Notice>
      );
    case "unknown":
      return (
        <Notice tone="warning" title="Could not check for updates">
          {check.error && (
            <p>
              <PackageText text={check.error.message} /> <NextStep hint={check.error.hint} />
            </p>
          )}
          <div className="cluster">
            <Button size="small" onClick={checkUpdates}>
              Try again
            </Button>
            {changeSource}
          </div>
        </Notice>
      );
  }
}

export function CheckNotice({ row }: { row: Installed }): ReactNode {
  const check = useChecks((checks) => checkOf(checks, row));
  return <div className="review-notices">{check && <Result row={row} check={check} />}</div>;
}
