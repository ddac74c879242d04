import { ChevronDown, ChevronUp, OctagonAlert, Play } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { gainsOf } from "../../shared/gains.ts";
import type { Review } from "../../shared/review.ts";
import { formatNumber } from "../../shared/wording.ts";
import { Badge } from "../ui/Badge.tsx";
import { IconButton } from "../ui/Button.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { VirtualListbox } from "../ui/VirtualListbox.tsx";
import type { Choices, Entry } from "./use-choices.ts";

const ROW_HEIGHT = 50;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

function Note({ text }: { text: string }): ReactNode {
  return (
    <span className="faint truncate">
      <PackageText text={text} />
    </span>
  );
}

/** A changed hook starts out ticked, so its row has to say which review to read. */
function gainsPower(review: Review): boolean {
  const gains = review.changes && { ...gainsOf(review, review.changes), otherFindings: [] };
  return Object.values(gains ?? {}).some(({ length }) => length > 0);
}

interface GlanceProps {
  entry: Entry<{ review: Review }>;
  failedLabel?: string;
}

function Glance({ entry, failedLabel = "Cannot be read" }: GlanceProps): ReactNode {
  const { choice, caution } = entry;
  if (choice === undefined) {
    return caution ? (
      <Note text={caution} />
    ) : (
      <Badge tone="danger" icon={OctagonAlert}>
        {failedLabel}
      </Badge>
    );
  }
  const { findings, boundaries } = choice.read.review;
  const hasGained = gainsPower(choice.read.review);
  const high = findings.filter(({ severity }) => severity === "high").length;
  const runs = boundaries.filter(({ kind }) => kind !== "member");
  const on = [
    ...runs.filter(({ approved }) => approved),
    ...choice.ticked.filter(({ kind }) => kind !== "member"),
  ];
  return (
    <>
      {high > 0 && (
        <Badge tone="danger" icon={OctagonAlert}>
          {formatNumber(high)} high
        </Badge>
      )}
      {(hasGained || runs.length > 0) && (
        <Badge tone="warning" icon={Play}>
          {hasGained ? "May do more" : "Can run"}
        </Badge>
      )}
      <Note
        text={
          caution ??
          (runs.length > 0 ? `${on.length} of ${runs.length} on` : "Runs nothing by itself")
        }
      />
    </>
  );
}

interface ChosenListProps<Read> {
  choices: Choices<Read>;
  shown: number;
  failedLabel?: string;
  onShow: (index: number) => void;
}

export function ChosenList<Read extends { review: Review }>(
  props: ChosenListProps<Read>,
): ReactNode {
  const { choices, shown, onShow } = props;
  const { entries, include } = choices;
  const last = entries.length - 1;

  // From wherever the focus is, also once it has left the page with the review before.
  useEffect(() => {
    function step(event: KeyboardEvent): void {
      const by = STEPS[event.key];
      if (event.altKey && by !== undefined) {
        event.preventDefault();
        event.stopPropagation();
        onShow(Math.max(0, Math.min(last, shown + by)));
        document.querySelector<HTMLElement>(".chosen [role=listbox]")?.focus();
      }
    }
    document.addEventListener("keydown", step, true);
    return (): void => document.removeEventListener("keydown", step, true);
  }, [onShow, last, shown]);

  return (
    <div className="chosen">
      <div className="chosen-steps">
        <span className="faint">
          {formatNumber(shown + 1)} of {formatNumber(entries.length)}
        </span>
        <IconButton
          icon={ChevronUp}
          label="Previous (Alt+Up)"
          disabled={shown === 0}
          onClick={() => onShow(shown - 1)}
        />
        <IconButton
          icon={ChevronDown}
          label="Next (Alt+Down)"
          disabled={shown === last}
          onClick={() => onShow(shown + 1)}
        />
      </div>
      <VirtualListbox
        label="Chosen"
        items={entries}
        rowHeight={ROW_HEIGHT}
        selectedIndex={shown}
        onSelect={({ index }) => onShow(index)}
        picks={{ has: ({ isIncluded }) => isIncluded, set: include }}
      >
        {(entry) => (
          <>
            <strong className="truncate">
              <PackageText text={entry.name} />
            </strong>
            <div className="chosen-glance">
              <Glance entry={entry} failedLabel={props.failedLabel} />
            </div>
          </>
        )}
      </VirtualListbox>
    </div>
  );
}
