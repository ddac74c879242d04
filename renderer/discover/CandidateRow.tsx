import { ChevronRight, CircleCheck, ExternalLink, OctagonAlert } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { FormatId } from "../../shared/format-id.ts";
import { KINDS } from "../review/kinds.ts";
import { Badge } from "../ui/Badge.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import type { ScanEntry } from "./scan-entries.ts";
import "./CandidateRow.css";

// More than a row has room for. Review shows the rest.
const TEXT_LENGTH = 240;

const FORMATS: Record<FormatId, string> = {
  skill: "Skill",
  codeagent: "CodeAgent plugin",
  claude: "Claude Code plugin",
  codex: "Codex plugin",
  mcpb: "MCP bundle",
  "agent-plugins": "Agent Plugin",
  cortex: "Cortex plugin",
  dalo: "dalo plugin",
  codework: "CodeWork plugin",
  cursor: "Cursor plugin",
  gemini: "Gemini CLI extension",
};

interface CandidateRowProps {
  entry: ScanEntry;
  isInstalled: boolean;
}

export const CandidateRow = memo(function CandidateRow(props: CandidateRowProps): ReactNode {
  const { kind, format, title, description, path, source, error, note } = props.entry;
  const Icon = KINDS[kind].icon;
  const place = source ?? (path === "." || path === title ? "" : path);
  const summary = error?.message ?? note ?? description;
  return (
    <div className="candidate card-row">
      <Icon />
      <div className="card-row-main">
        <div className="candidate-title">
          <strong className="truncate">
            <PackageText text={title.slice(0, TEXT_LENGTH)} />
          </strong>
          <code className="faint truncate">
            <PackageText text={place.slice(0, TEXT_LENGTH)} />
          </code>
        </div>
        {summary && (
          <p className="faint truncate">
            <PackageText text={summary.slice(0, TEXT_LENGTH)} />
          </p>
        )}
      </div>
      {error && (
        <Badge tone="danger" icon={OctagonAlert}>
          Cannot be imported
        </Badge>
      )}
      {source !== undefined && !error && (
        <Badge tone="warning" icon={ExternalLink}>
          Another repository
        </Badge>
      )}
      {props.isInstalled && (
        <Badge tone="success" icon={CircleCheck}>
          Installed
        </Badge>
      )}
      <Badge>{FORMATS[format]}</Badge>
      <ChevronRight />
    </div>
  );
});
