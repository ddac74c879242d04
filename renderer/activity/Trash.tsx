import type { ReactNode } from "react";
import { describeClutter, isTidy, TRASH_DAYS } from "../../shared/clutter.ts";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import type { TrashEntry } from "../../shared/workspace.ts";
import { recover } from "../extensions/actions.ts";
import { attempt } from "../state/attempt.ts";
import { showToast } from "../state/toast-store.ts";
import { Button } from "../ui/Button.tsx";
import { LongList } from "../ui/LongList.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Section } from "../ui/Section.tsx";
import { formatMoment } from "./dates.ts";

async function prune(): Promise<void> {
  const outcome = await attempt("prune", {});
  if (outcome.ok && outcome.value !== null) {
    const message = isTidy(outcome.value)
      ? `Nothing to clear. The trash keeps everything for ${TRASH_DAYS} days.`
      : `Deleted ${describeClutter(outcome.value)}.`;
    showToast({ tone: "info", message });
  }
}

function Entry({ entry }: { entry: TrashEntry }): ReactNode {
  const { name, kind, reason, trashedAt } = entry;
  return (
    <div className="card-row">
      <div className="card-row-main">
        <strong>
          <PackageText text={name} />
        </strong>
        <p className="faint">
          {reason === "removed" ? `Removed ${kind}` : "Replaced by another copy"}
        </p>
        <time className="faint" dateTime={trashedAt}>
          {formatMoment(trashedAt)}
        </time>
      </div>
      <Button
        size="small"
        label={`Put back ${revealOnOneLine(name)}`}
        onClick={() => recover([entry])}
      >
        Put back
      </Button>
    </div>
  );
}

export function Trash({ entries }: { entries: TrashEntry[] }): ReactNode {
  return (
    <Section heading="h2" title="Trash">
      {entries.length > 0 ? (
        <LongList className="card card-rows" items={entries} first={10}>
          {(entry) => <Entry entry={entry} />}
        </LongList>
      ) : (
        <div className="card card-rows">
          <p className="soft">Empty. What you remove is kept here, and can be put back.</p>
        </div>
      )}
      <div className="cluster">
        <Button size="small" onClick={prune}>
          Clear old items…
        </Button>
        <p className="faint">
          Trash and downloads over {TRASH_DAYS} days old, and unused sealed copies, in every
          workspace.
        </p>
      </div>
    </Section>
  );
}
