import type { ReactNode } from "react";
import { carriedOver } from "../../shared/carry-over.ts";
import { namedParts } from "../../shared/part-names.ts";
import type { Boundary, Changes, Review } from "../../shared/review.ts";
import { groupFindings } from "../../shared/review-summary.ts";
import { LongList } from "../ui/LongList.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Section } from "../ui/Section.tsx";
import { BoundaryList } from "./BoundaryList.tsx";
import { ChangedFile, OPEN_DIFFS } from "./ChangedFile.tsx";
import type { BoundaryControls, OpenFile, Service } from "./controls.ts";
import { FileLink } from "./FileLink.tsx";
import { FindingList } from "./FindingList.tsx";
import { PermissionRow } from "./PermissionRow.tsx";

function ChangedFiles({ digest, changes }: { digest: string; changes: Changes }): ReactNode {
  if (changes.files.length === 0) {
    return <p className="soft">No file differs from the version that you had before.</p>;
  }
  const executables = new Set(changes.newExecutables);
  const files = changes.files.toSorted(
    (a, b) => Number(executables.has(b.path)) - Number(executables.has(a.path)),
  );
  return (
    <Section title="Changed files" note="Compared with the version that you had before.">
      <LongList className="stack" items={files}>
        {(file, index) => (
          <ChangedFile
            digest={digest}
            file={file}
            isExecutable={executables.has(file.path)}
            startsOpen={index < OPEN_DIFFS && !changes.lineEndingsOnly}
          />
        )}
      </LongList>
    </Section>
  );
}

type Group = "new" | "changed" | "carried" | "off";

const GROUPS: Record<Group, { title: string; note: string }> = {
  new: { title: "New parts", note: "New, or in a new form. Each stays off unless you tick it." },
  changed: {
    title: "Changed parts",
    note: "You approved these in another form, and they may now do more. Untick any to leave it off.",
  },
  carried: {
    title: "Parts that you approved before",
    note: "Declared as before, and they use the changed files. Untick any to leave it off.",
  },
  off: { title: "Other parts", note: "Declared as before. Each stays off unless you tick it." },
};

function groupFinder(
  review: Review,
  { newBoundaries }: Changes,
): (boundary: Boundary) => Group | undefined {
  const carried = new Map(carriedOver(review).map((each) => [each.boundary.id, each.isChanged]));
  const newIds = new Set(newBoundaries.map(({ id }) => id));
  return ({ id, approved }) => {
    if (carried.has(id)) {
      return carried.get(id) ? "changed" : "carried";
    }
    if (newIds.has(id)) {
      return "new";
    }
    return approved ? undefined : "off";
  };
}

interface ChangesTabProps {
  review: Review;
  changes: Changes;
  service: Service;
  controls?: BoundaryControls;
  openFile: OpenFile;
}

export function ChangesTab(props: ChangesTabProps): ReactNode {
  const { review, changes, service, controls, openFile } = props;
  const { newPermissions, newExecutables, newFindings } = changes;
  const groupOf = groupFinder(review, changes);

  function parts(group: Group): ReactNode {
    const boundaries = namedParts(review).filter((each) => groupOf(each.boundary) === group);
    return (
      boundaries.length > 0 && (
        <Section {...GROUPS[group]}>
          <BoundaryList
            review={review}
            parts={boundaries}
            openFile={openFile}
            service={service}
            controls={controls}
          />
        </Section>
      )
    );
  }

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
          <p>It no longer declares {review.endedGuards.join(", ")}.</p>
        </Notice>
      )}
      {newPermissions.length > 0 && (
        <Section title="New permissions">
          <ul className="card card-rows">
            {newPermissions.map((permission) => (
              <PermissionRow key={permission.id} permission={permission} />
            ))}
          </ul>
        </Section>
      )}
      {newExecutables.length > 0 && (
        <Section title="New or changed executables" note="Code that could run with your rights.">
          <LongList className="card card-rows" items={newExecutables} first={10}>
            {(path) => <FileLink place={{ path }} openFile={openFile} />}
          </LongList>
        </Section>
      )}
      {parts("new")}
      {parts("changed")}
      {newFindings.length > 0 && (
        <Section title="New findings">
          <FindingList
            groups={groupFindings({ ...review, findings: newFindings })}
            openFile={openFile}
          />
        </Section>
      )}
      <ChangedFiles digest={review.digest} changes={changes} />
      {parts("carried")}
      {parts("off")}
    </div>
  );
}
