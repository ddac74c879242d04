import { ChevronDown, ChevronRight, SquareTerminal } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { FileChange } from "../../shared/review.ts";
import { Badge } from "../ui/Badge.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import type { Tone } from "../ui/tone.ts";
import { DiffViewer } from "../viewer/DiffViewer.tsx";
import "./ChangedFile.css";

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
  const [isOpen, setOpen] = useState(startsOpen);
  const { label, tone } = CHANGES[file.change];
  return (
    <div className="changed-file card">
      <button
        type="button"
        className="changed-file-header card-row"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        {isOpen ? <ChevronDown /> : <ChevronRight />}
        <code className="card-row-main">
          <PackageText text={file.path} />
        </code>
        {isExecutable && (
          <Badge tone="warning" icon={SquareTerminal}>
            Executable
          </Badge>
        )}
        <Badge tone={tone}>{label}</Badge>
      </button>
      {isOpen && <DiffViewer digest={digest} path={file.path} against={against} />}
    </div>
  );
}
