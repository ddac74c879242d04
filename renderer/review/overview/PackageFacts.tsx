import type { ReactNode } from "react";
import type { MetadataEntry } from "../../../shared/extension.ts";
import type { Review } from "../../../shared/review.ts";
import { byteSize, count } from "../../../shared/wording.ts";
import { Fact, Facts } from "../../ui/Facts.tsx";
import { PackageText } from "../../ui/PackageText.tsx";
import { Section } from "../../ui/Section.tsx";
import type { OpenFile } from "../controls.ts";
import { FileLink } from "../FileLink.tsx";

interface PackageFactsProps {
  review: Review;
  location?: string;
  openFile: OpenFile;
}

export function PackageFacts({ review, location, openFile }: PackageFactsProps): ReactNode {
  const { files, leftOut, manifestPath, otherManifests } = review;
  const size = files.reduce((total, file) => total + file.size, 0);
  return (
    <Section title="Package">
      <Facts>
        {review.identity && (
          <Fact label="Identity">
            <code>
              <PackageText text={review.identity} />
            </code>
          </Fact>
        )}
        <Fact label={review.program?.entry === manifestPath ? "Script" : "Original manifest"}>
          <FileLink place={{ path: manifestPath }} openFile={openFile} />
          {otherManifests.length > 0 && (
            <p className="faint">
              Read as: {review.formatLabel}. The folder holds other manifests too.
            </p>
          )}
        </Fact>
        {otherManifests.length > 0 && (
          <Fact label="Not read">
            <span className="cluster">
              {otherManifests.map((path) => (
                <FileLink key={path} place={{ path }} openFile={openFile} />
              ))}
            </span>
          </Fact>
        )}
        {location && (
          <Fact label="Folder">
            <code>
              <PackageText text={location} />
            </code>
          </Fact>
        )}
        <Fact label="Size">
          {count(files.length, "file")}, {byteSize(size)}
          {leftOut.length > 0 && `. ${count(leftOut.length, "entry", "entries")} left out`}
        </Fact>
      </Facts>
    </Section>
  );
}

export function Metadata({ metadata }: { metadata: MetadataEntry[] }): ReactNode {
  if (metadata.length === 0) {
    return null;
  }
  return (
    <Section title="Metadata" note="Shown as written. It grants nothing in Plugseal.">
      <Facts>
        {metadata.map(({ key, value }) => (
          <Fact key={key} label={<PackageText text={key} />}>
            <PackageText layout="prose" text={value} />
          </Fact>
        ))}
      </Facts>
    </Section>
  );
}
