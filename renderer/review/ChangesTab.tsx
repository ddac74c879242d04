import type { ReactNode } from "react";
import type { Changes, Review } from "../../shared/review.ts";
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

interface ChangesTabProps {
  review: Review;
  changes: Changes;
  service: Service;
  controls?: BoundaryControls;
  openFile: OpenFile;
}

export function ChangesTab(props: ChangesTabProps): ReactNode {
  const { review, changes, service, controls, openFile } = props;
  const { newPermissions, newExecutables, newBoundaries, newFindings } = changes;
  const newIds = new Set(newBoundaries.map(({ id }) => id));
  const pending = review.boundaries.filter(({ id, approved }) => !approved && !newIds.has(id));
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
      {newBoundaries.length > 0 && (
        <Section title="New or changed boundaries" note="Each is off until you approve it.">
          <BoundaryList
            review={review}
            boundaries={newBoundaries}
            service={service}
            controls={controls}
          />
        </Section>
      )}
      {newFindings.length > 0 && (
        <Section title="New findings">
          <FindingList findings={newFindings} openFile={openFile} />
        </Section>
      )}
      <ChangedFiles digest={review.digest} changes={changes} />
      {pending.length > 0 && (
        <Section
          title="Other boundaries"
          note="Declared as before, but an approval does not carry over to changed files."
        >
          <BoundaryList
            review={review}
            boundaries={pending}
            service={service}
            controls={controls}
          />
        </Section>
      )}
    </div>
  );
}
