import type { ReactNode } from "react";
import { GAIN_TITLES, type Gains } from "../../shared/gains.ts";
import type { Finding } from "../../shared/review.ts";
import { groupFindings } from "../../shared/review-summary.ts";
import { LongList } from "../ui/LongList.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Section } from "../ui/Section.tsx";
import { BoundaryList } from "./BoundaryList.tsx";
import type { Reviewing } from "./controls.ts";
import { FileLink } from "./FileLink.tsx";
import { FindingList } from "./FindingList.tsx";
import { PermissionRow } from "./PermissionRow.tsx";

const NOTES: Partial<Record<keyof Gains, string>> = {
  newParts: "New, or in a new form. Each stays off unless you tick it.",
  changedParts: "Only what is ticked stays on.",
  executables: "Code that could run with your rights.",
};

export function GainSections({ gains, ...props }: Reviewing & { gains: Gains }): ReactNode {
  const { review, openFile } = props;

  function section(name: keyof Gains, content: ReactNode): ReactNode {
    return (
      gains[name].length > 0 && (
        <Section title={GAIN_TITLES[name]} note={NOTES[name]}>
          {content}
        </Section>
      )
    );
  }

  function findingList(findings: Finding[]): ReactNode {
    return <FindingList groups={groupFindings({ ...review, findings })} openFile={openFile} />;
  }

  const permissions = (
    <ul className="card card-rows">
      {gains.permissions.map((permission) => (
        <PermissionRow key={permission.id} permission={permission} />
      ))}
    </ul>
  );
  const widerAccess = (
    <LongList className="card card-rows" items={gains.widerAccess}>
      {(sentence) => <PackageText text={sentence} />}
    </LongList>
  );
  const code = (
    <LongList className="card card-rows" items={gains.code} first={10}>
      {({ path, note }) => (
        <div className="cluster">
          <FileLink place={{ path }} openFile={openFile} />
          <span className="faint">
            <PackageText text={note} />
          </span>
        </div>
      )}
    </LongList>
  );
  const executables = (
    <LongList className="card card-rows" items={gains.executables} first={10}>
      {(path) => <FileLink place={{ path }} openFile={openFile} />}
    </LongList>
  );
  return (
    <>
      {section("highFindings", findingList(gains.highFindings))}
      {section("permissions", permissions)}
      {section("widerAccess", widerAccess)}
      {section("newParts", <BoundaryList {...props} parts={gains.newParts} />)}
      {section("changedParts", <BoundaryList {...props} parts={gains.changedParts} />)}
      {section("code", code)}
      {section("executables", executables)}
      {section("otherFindings", findingList(gains.otherFindings))}
    </>
  );
}
