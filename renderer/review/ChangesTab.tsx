import type { ReactNode } from "react";
import { carriedOver } from "../../shared/carry-over.ts";
import { filesToRead, type Gains, gainsNothing, gainsOf, NO_GAINS } from "../../shared/gains.ts";
import { namedParts, partName } from "../../shared/part-names.ts";
import type { Changes, Review } from "../../shared/review.ts";
import { LongList } from "../ui/LongList.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Section } from "../ui/Section.tsx";
import { BoundaryList } from "./BoundaryList.tsx";
import { ChangedFile, OPEN_DIFFS } from "./ChangedFile.tsx";
import type { Reviewing } from "./controls.ts";
import { GainSections } from "./GainSections.tsx";

function ChangedFiles({ review, changes }: { review: Review; changes: Changes }): ReactNode {
  if (changes.files.length === 0) {
    return <p className="soft">No file differs from the version that you had before.</p>;
  }
  const executables = new Set(changes.newExecutables);
  return (
    <Section title="Changed files" note="Compared with the version that you had before.">
      <LongList className="stack" items={filesToRead(review, changes)}>
        {(file, index) => (
          <ChangedFile
            digest={review.digest}
            file={file}
            isExecutable={executables.has(file.path)}
            startsOpen={index < OPEN_DIFFS && !changes.lineEndingsOnly}
          />
        )}
      </LongList>
    </Section>
  );
}

/** Those that are declared as before, and still need the yes to these bytes. */
function SameParts({ gains, ...props }: Reviewing & { gains: Gains }): ReactNode {
  const shown = new Set(
    [...gains.newParts, ...gains.changedParts].map(({ boundary }) => boundary.id),
  );
  const carriedIds = new Set(carriedOver(props.review).map(({ boundary }) => boundary.id));
  const parts = namedParts(props.review).filter(
    ({ boundary }) => !boundary.approved && !shown.has(boundary.id),
  );
  const carried = parts.filter(({ boundary }) => carriedIds.has(boundary.id));
  const off = parts.filter(({ boundary }) => !carriedIds.has(boundary.id));
  return (
    <>
      {carried.length > 0 && (
        <Section
          title="Parts that you approved before"
          note="Declared as before, and they use the changed files. Untick any to leave it off."
        >
          <BoundaryList {...props} parts={carried} />
        </Section>
      )}
      {off.length > 0 && (
        <Section title="Other parts" note="Declared as before. Each stays off unless you tick it.">
          <BoundaryList {...props} parts={off} />
        </Section>
      )}
    </>
  );
}

/** What gained power comes first, and then the diff. */
export function ChangesTab({ changes, ...props }: Reviewing & { changes: Changes }): ReactNode {
  const { review } = props;
  const gains = gainsOf(review, changes);
  return (
    <div className="sections">
      {!changes.comparable && (
        <Notice tone="warning" title="There is nothing to compare with">
          <p>The sealed copy is gone or damaged, so everything counts as new. Read it all again.</p>
        </Notice>
      )}
      {changes.lineEndingsOnly && (
        <Notice tone="info" title="Only line endings differ">
          <p>Git or an editor probably converted them. The text is otherwise the same.</p>
        </Notice>
      )}
      {review.endedGuards !== undefined && (
        <Notice tone="warning" title="Guards end with this version">
          <p>
            It no longer declares the{" "}
            <PackageText text={review.endedGuards.map(partName).join(", and the ")} />.
          </p>
        </Notice>
      )}
      {gainsNothing(review, gains) && <p className="soft">{NO_GAINS}</p>}
      <GainSections {...props} gains={gains} />
      <ChangedFiles review={review} changes={changes} />
      <SameParts {...props} gains={gains} />
    </div>
  );
}
