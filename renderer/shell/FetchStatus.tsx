import type { ReactNode } from "react";
import type { Progress } from "../../shared/discovery.ts";
import { count, formatNumber } from "../../shared/wording.ts";
import { attempt } from "../state/attempt.ts";
import { useFetches } from "../state/fetch-store.ts";
import { Button } from "../ui/Button.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import "./FetchStatus.css";

const STEPS: Record<Progress["step"], string> = {
  resolving: "Finding the commit",
  listing: "Listing the files",
  downloading: "Downloading and verifying",
};

function describe({ step, done = 0, total }: Progress): string {
  const files = total === undefined ? "" : `: ${formatNumber(done)} of ${count(total, "file")}`;
  return STEPS[step] + files;
}

export function FetchStatus(): ReactNode {
  const { running, progress } = useFetches();
  const latest = running.at(-1);
  if (latest === undefined) {
    return null;
  }
  return (
    <section className="fetch-status" aria-label="Progress">
      <div className="card-row">
        <div className="card-row-main">
          <p className="truncate" role="status">
            <PackageText text={latest.label} />
          </p>
          <p className="faint">{progress ? describe(progress) : "Starting"}</p>
        </div>
        <Button size="small" onClick={() => attempt("cancelFetching", {})}>
          Cancel
        </Button>
      </div>
      <progress aria-label="Files" value={progress?.done} max={progress?.total} />
    </section>
  );
}
