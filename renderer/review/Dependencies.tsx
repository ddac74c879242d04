import type { ReactNode } from "react";
import type { Origin } from "../../shared/review.ts";
import { LongList } from "../ui/LongList.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Section } from "../ui/Section.tsx";

export function Dependencies({ origin }: { origin?: Origin }): ReactNode {
  const pinned = (origin && "dependencies" in origin && origin.dependencies) || [];
  if (pinned.length === 0) {
    return null;
  }
  return (
    <Section
      title="Pinned dependencies"
      note="They are among its files, so the digest covers them."
    >
      <LongList className="card card-rows" items={pinned} first={10}>
        {({ name, version, path, integrity }) => (
          <>
            <p className="cluster">
              <strong>
                <PackageText text={`${name}@${version}`} />
              </strong>
              <span className="faint">
                <PackageText text={path} />
              </span>
            </p>
            <code className="faint">
              <PackageText text={integrity} />
            </code>
          </>
        )}
      </LongList>
    </Section>
  );
}
