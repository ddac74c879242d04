import {
  Ban,
  CircleArrowUp,
  CircleCheck,
  CircleDashed,
  FolderInput,
  History,
  KeyRound,
  type LucideIcon,
  RotateCcw,
  ShieldCheck,
  ShieldOff,
  Trash2,
  Undo2,
} from "lucide-react";
import type { ReactNode } from "react";
import type { JournalEvent, JournalKind } from "../../shared/workspace.ts";
import { showPanel } from "../state/navigation-store.ts";
import { Button } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { shortHash } from "../ui/figures.ts";
import { LongList } from "../ui/LongList.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Section } from "../ui/Section.tsx";
import type { Tone } from "../ui/tone.ts";
import { formatMoment } from "./dates.ts";
import { journalSentence } from "./journal-sentence.ts";
import "./Journal.css";

const LOOKS: Record<JournalKind, { icon: LucideIcon; tone: Tone }> = {
  imported: { icon: FolderInput, tone: "neutral" },
  enabled: { icon: CircleCheck, tone: "success" },
  updated: { icon: CircleArrowUp, tone: "success" },
  disabled: { icon: CircleDashed, tone: "neutral" },
  removed: { icon: Trash2, tone: "neutral" },
  restored: { icon: RotateCcw, tone: "info" },
  recovered: { icon: Undo2, tone: "neutral" },
  "boundary-approved": { icon: ShieldCheck, tone: "success" },
  "boundary-revoked": { icon: ShieldOff, tone: "neutral" },
  "publisher-trusted": { icon: KeyRound, tone: "success" },
  "publisher-revoked": { icon: KeyRound, tone: "neutral" },
  refused: { icon: Ban, tone: "danger" },
};

function Entry({ event }: { event: JournalEvent }): ReactNode {
  const { icon: Icon, tone } = LOOKS[event.kind];
  const { code, hash, fingerprint, digest } = event.detail;
  const pinned = hash ?? digest ?? fingerprint;
  return (
    <div className="card-row">
      <span className="journal-icon" data-tone={tone}>
        <Icon />
      </span>
      <p className="card-row-main">
        <PackageText text={journalSentence(event)} />{" "}
        <code className="journal-evidence" title={pinned}>
          <PackageText text={code ?? shortHash(pinned ?? "")} />
        </code>
      </p>
      <time className="faint" dateTime={event.ts}>
        {formatMoment(event.ts)}
      </time>
    </div>
  );
}

export function Journal({ events }: { events: JournalEvent[] }): ReactNode {
  return (
    <Section
      heading="h2"
      title="Journal"
      note="The newest entries. “plugseal audit” reaches further back."
    >
      {events.length > 0 ? (
        <LongList className="card card-rows" items={events}>
          {(event) => <Entry event={event} />}
        </LongList>
      ) : (
        <div className="card">
          <EmptyState
            icon={History}
            title="Nothing has happened yet"
            text="Every import, approval and refusal in this workspace is recorded here."
          >
            <Button onClick={() => showPanel("skill")}>Go to Skills</Button>
          </EmptyState>
        </div>
      )}
    </Section>
  );
}
