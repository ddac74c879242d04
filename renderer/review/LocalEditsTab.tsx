import type { ReactNode } from "react";
import type { FileChange } from "../../shared/review.ts";
import { LongList } from "../ui/LongList.tsx";
import { Section } from "../ui/Section.tsx";
import { ChangedFile, OPEN_DIFFS } from "./ChangedFile.tsx";

export function LocalEditsTab({
  digest,
  files,
}: {
  digest: string;
  files: FileChange[];
}): ReactNode {
  return (
    <div className="sections">
      <Section
        title="Your copy and this version"
        note="Lines marked − are only in your copy. Lines marked + would take their place."
      >
        <LongList className="stack" items={files}>
          {(file, index) => (
            <ChangedFile
              digest={digest}
              file={file}
              against="installed"
              isExecutable={false}
              startsOpen={index < OPEN_DIFFS}
            />
          )}
        </LongList>
      </Section>
    </div>
  );
}
