import { MessageSquareText } from "lucide-react";
import type { ReactNode } from "react";
import type { Contribution } from "../../shared/extension.ts";
import { describeOrigin } from "../../shared/origin.ts";
import type { Finding, Review } from "../../shared/review.ts";
import { byteSize, count } from "../../shared/wording.ts";
import { SignedReviews } from "../team/SignedReviews.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Fact, Facts } from "../ui/Facts.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { ProblemList } from "../ui/ProblemList.tsx";
import { Section } from "../ui/Section.tsx";
import { Boundaries } from "./Boundaries.tsx";
import { Credentials } from "./Credentials.tsx";
import type { BoundaryControls, OpenFile, Service } from "./controls.ts";
import { Dependencies } from "./Dependencies.tsx";
import { FileLink } from "./FileLink.tsx";
import { FindingList } from "./FindingList.tsx";
import { groupFindings } from "./group-findings.ts";
import { DeclaredSettings, Requirements } from "./Needs.tsx";
import { Omissions } from "./Omissions.tsx";
import { PermissionRow } from "./PermissionRow.tsx";
import { ProgramFacts } from "./ProgramFacts.tsx";
import { SeverityBadge } from "./SeverityBadge.tsx";
import { SignatureSummary } from "./SignatureSummary.tsx";

const INSTRUCTING: Contribution["kind"][] = ["instructions", "skill", "command", "agent"];

/** Findings come after the boundaries, so the worst of them are also named at the top. */
function HighFindings({ findings }: { findings: Finding[] }): ReactNode {
  const groups = groupFindings(findings.filter(({ severity }) => severity === "high"));
  if (groups.length === 0) {
    return null;
  }
  return (
    <li className="card-row">
      <SeverityBadge severity="high" />
      <div className="card-row-main">
        Has findings to read before you approve it
        <p className="faint">{groups.map(([{ title }]) => title).join(" · ")}</p>
      </div>
    </li>
  );
}

function Abilities({ review }: { review: Review }): ReactNode {
  const { permissions, contributions, findings, boundaries } = review;
  const isNative = boundaries.some(({ kind }) => kind === "native-code");
  const instructs = contributions.some(({ kind }) => INSTRUCTING.includes(kind));
  return (
    <Section
      title="What this can do"
      note={permissions.length > 0 ? "Permissions are declared here, not granted." : undefined}
    >
      <ul className="card card-rows">
        {isNative && (
          <li className="card-row">
            <SeverityBadge severity="high" />
            <span className="card-row-main">
              Runs its own JavaScript, which can start programs, once you approve its native code
            </span>
          </li>
        )}
        <HighFindings findings={findings} />
        {permissions.map((permission) => (
          <PermissionRow key={permission.id} permission={permission} />
        ))}
        {instructs && (
          <li className="card-row">
            <span className="severity">
              <Badge tone="info" icon={MessageSquareText}>
                Prompt
              </Badge>
            </span>
            <span className="card-row-main">
              Adds instructions, which your agent follows with its own permissions
            </span>
          </li>
        )}
        {!instructs && permissions.length === 0 && !isNative && (
          <li className="soft">It declares no permissions and adds no instructions.</li>
        )}
      </ul>
    </Section>
  );
}

function Package({ review, location, openFile }: Omit<OverviewTabProps, "service">): ReactNode {
  const { files, leftOut, manifestPath, otherManifests, origin } = review;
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
        {origin && (
          <Fact label="Source">
            <code>
              <PackageText text={describeOrigin(origin)} />
            </code>
          </Fact>
        )}
        <Fact label="Size">
          {count(files.length, "file")}, {byteSize(size)}
          {leftOut.length > 0 && `. ${count(leftOut.length, "entry", "entries")} left out`}
        </Fact>
        <Fact label="Signature">
          <SignatureSummary review={review} />
        </Fact>
      </Facts>
    </Section>
  );
}

interface OverviewTabProps {
  review: Review;
  service: Service;
  controls?: BoundaryControls;
  location?: string;
  openFile: OpenFile;
}

export function OverviewTab(props: OverviewTabProps): ReactNode {
  const { review, service, controls, location, openFile } = props;
  const { findings, warnings, metadata } = review;
  return (
    <div className="sections">
      <Abilities review={review} />
      {review.program && <ProgramFacts program={review.program} openFile={openFile} />}
      <SignedReviews reviews={review.reviews} />
      <Boundaries review={review} service={service} controls={controls} />
      <Section title="Findings" note="Places to look at, not a verdict.">
        {findings.length > 0 ? (
          <FindingList findings={findings} openFile={openFile} />
        ) : (
          <div className="card card-rows">
            <p className="soft">
              No known pattern matched. Instructions in plain words can still do harm, so read them.
            </p>
          </div>
        )}
      </Section>
      <Omissions omissions={review.omissions} />
      {warnings.length > 0 && (
        <Section title="Warnings">
          <ProblemList problems={warnings} />
        </Section>
      )}
      <Credentials contributions={review.contributions} />
      <Dependencies origin={review.origin} />
      <Requirements requires={review.requires} />
      <DeclaredSettings settings={review.settings} />
      <Package review={review} location={location} openFile={openFile} />
      {metadata.length > 0 && (
        <Section title="Metadata" note="Shown as written. It grants nothing in Plugseal.">
          <Facts>
            {metadata.map(({ key, value }) => (
              <Fact key={key} label={<PackageText text={key} />}>
                <PackageText layout="prose" text={value} />
              </Fact>
            ))}
          </Facts>
        </Section>
      )}
    </div>
  );
}
