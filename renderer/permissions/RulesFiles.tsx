import { CircleCheck, CircleDashed, type LucideIcon, OctagonAlert } from "lucide-react";
import type { ReactNode } from "react";
import type {
  ManagedPolicy,
  PermissionsOverview,
  RulesFileInfo,
} from "../../shared/permissions.ts";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Section } from "../ui/Section.tsx";
import type { Tone } from "../ui/tone.ts";
import { revokeRules } from "./actions.ts";

const STATUSES: Record<RulesFileInfo["status"], { label: string; icon: LucideIcon; tone: Tone }> = {
  active: { label: "In effect", icon: CircleCheck, tone: "neutral" },
  approved: { label: "Approved", icon: CircleCheck, tone: "success" },
  pending: { label: "Awaits approval", icon: CircleDashed, tone: "warning" },
  invalid: { label: "Unreadable", icon: OctagonAlert, tone: "danger" },
};

function Path({ path }: { path: string }): ReactNode {
  return (
    <p>
      <code className="faint">
        <PackageText text={path} />
      </code>
    </p>
  );
}

function File({ file: { name, path, origin, status } }: { file: RulesFileInfo }): ReactNode {
  const { label, icon, tone } = STATUSES[status];
  return (
    <li>
      <div className="card-row">
        <strong className="card-row-main">{origin === "user" ? "Yours" : "Project"}</strong>
        <Badge tone={tone} icon={icon}>
          {label}
        </Badge>
        {status === "approved" && (
          <Button size="small" label={`Revoke ${name}`} onClick={() => revokeRules(name)}>
            Revoke
          </Button>
        )}
      </div>
      <Path path={path} />
    </li>
  );
}

function Managed({ managed }: { managed: ManagedPolicy }): ReactNode {
  const { file, pluginInstall, fastMode, problem } = managed;
  const isManaged = file !== undefined || problem !== undefined;
  return (
    <li>
      <strong>Managed policy</strong>
      <p className="soft">
        {isManaged
          ? `Installing plugins is ${pluginInstall}. Fast mode, which Plugseal does not have, is ${fastMode}.`
          : "None is set."}
      </p>
      {file && <Path path={file} />}
    </li>
  );
}

export function RulesFiles({ overview }: { overview: PermissionsOverview }): ReactNode {
  const { files, userFile, managed } = overview;
  return (
    <Section heading="h2" title="Files">
      <ul className="card card-rows">
        {!files.some(({ path }) => path === userFile) && (
          <li>
            <div className="card-row">
              <strong className="card-row-main">Yours</strong>
              <Badge>Not created yet</Badge>
            </div>
            <Path path={userFile} />
          </li>
        )}
        {files.map((file) => (
          <File key={file.path} file={file} />
        ))}
        <Managed managed={managed} />
      </ul>
    </Section>
  );
}
