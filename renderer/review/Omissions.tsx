import type { ReactNode } from "react";
import type { Omission } from "../../shared/extension.ts";
import { LongList } from "../ui/LongList.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Section } from "../ui/Section.tsx";

export function Omissions({ omissions }: { omissions: Omission[] }): ReactNode {
  if (omissions.length === 0) {
    return null;
  }
  return (
    <Section title="Not run or delivered" note="Copied and hashed with the rest, but left unused.">
      <LongList className="card card-rows" items={omissions} first={10}>
        {({ part, file, reason }) => (
          <>
            <div className="cluster">
              <strong>
                <PackageText text={part} />
              </strong>
              <code className="faint">
                <PackageText text={file} />
              </code>
            </div>
            <p className="soft">
              <PackageText text={reason} />
            </p>
          </>
        )}
      </LongList>
    </Section>
  );
}
