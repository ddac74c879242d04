import { type ReactNode, useState } from "react";
import type { PermissionsOverview } from "../../shared/permissions.ts";
import { Button } from "../ui/Button.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { ProblemList } from "../ui/ProblemList.tsx";
import { RulesDialog } from "./RulesDialog.tsx";

export function PolicyNotices({ overview }: { overview: PermissionsOverview }): ReactNode {
  const { problems, files, managed } = overview;
  const [reviewed, setReviewed] = useState<string>();
  const pending = files.filter(({ status }) => status === "pending");
  return (
    <div className="policy-notices stack">
      {problems.length > 0 && (
        <Notice tone="danger" title="Every call is denied until these rules can be read">
          <ProblemList problems={problems} />
        </Notice>
      )}
      {managed.problem && (
        <Notice
          tone="danger"
          title="The managed policy cannot be read, so installing plugins is restricted"
        >
          <p>
            <PackageText text={managed.problem} /> Ask whoever manages this computer to fix it.
          </p>
        </Notice>
      )}
      {pending.map(({ name }) => (
        <Notice
          key={name}
          tone="warning"
          title={`This project's ${name} awaits your approval`}
          action={
            <Button label={`Review ${name}`} onClick={() => setReviewed(name)}>
              Review
            </Button>
          }
        >
          <p>What it tightens applies already. What it loosens does not until you approve it.</p>
        </Notice>
      ))}
      {reviewed && <RulesDialog name={reviewed} onClose={() => setReviewed(undefined)} />}
    </div>
  );
}
