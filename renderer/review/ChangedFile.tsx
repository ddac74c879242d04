import { SquareTerminal } from "lucide-react";
import type { ReactNode } from "react";
import type { FileChange } from "../../shared/review.ts";
import { Badge } from "../ui/Badge.tsx";
import { Disclosure } from "../ui/Disclosure.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import type { Tone } from "../ui/tone.ts";
import { DiffViewer } from "../viewer/DiffViewer.tsx";

/** How many of a list's diffs start open. */
export const OPEN_DIFFS = 8;

const CHANGES: Record<FileChange["change"], { label: string; tone: Tone }> = {
  added: { label: "Added", tone: "success" },
  removed: { label: "Removed", tone: "danger" },
  modified: { label: "Modified", tone: "neutral" },
};

interface ChangedFileProps {
  digest: string;
  file: FileChange;
  isExecutable: boolean;
  startsOpen: boolean;
  against?: "installed";
}

export function ChangedFile({
  digest,
  file,
  isExecutable,
  startsOpen,
  against,
}: ChangedFileProps): ReactNode {
  const { label, tone } = CHANGES[file.change];
  const header = (
    <>
      <code className="card-row-main">
        <PackageText text={file.path} />
      </code>
      {isExecutable && (
        <Badge tone="warning" icon={SquareTerminal}>
          Executable
        </Badge>
      )}
      <Badge tone={tone}>{label}</Badge>
    </>
  );
  return (
    <Disclosure header={header} startsOpen={startsOpen}>
      <DiffViewer digest={digest} path={file.path} against={against} />
    </Disclosure>
  );
}
