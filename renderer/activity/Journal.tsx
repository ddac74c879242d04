import { History, SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { count } from "../../shared/wording.ts";
import type { JournalEvent } from "../../shared/workspace.ts";
import { showPanel } from "../state/navigation-store.ts";
import { Button } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { LongList } from "../ui/LongList.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Section } from "../ui/Section.tsx";
import { shortHash } from "../ui/short-hash.ts";
import { formatMoment } from "./dates.ts";
import { EVERY_EVENT, filterEvents } from "./filter-events.ts";
import { JournalFilters } from "./JournalFilters.tsx";
import { JOURNAL_KINDS } from "./journal-kinds.ts";
import { journalSentence } from "./journal-sentence.ts";
import "./Journal.css";

function Entry({ event }: { event: JournalEvent }): ReactNode {
  const { icon: Icon, tone } = JOURNAL_KINDS[event.kind];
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

interface JournalProps {
  events: JournalEvent[];
  hasOlder: boolean;
}

function Entries({ events, hasOlder }: JournalProps): ReactNode {
  const [filter, setFilter] = useState(EVERY_EVENT);
  const matching = filterEvents(events, filter);
  return (
    <>
      <JournalFilters events={events} filter={filter} onChange={setFilter} />
      {hasOlder && (
        <Notice
          tone="neutral"
          title={`Only the latest ${count(events.length, "entry", "entries")} are shown and searched`}
        >
          <p>
            In a terminal, <code>plugseal audit</code> reaches further back.
          </p>
        </Notice>
      )}
      {matching.length > 0 ? (
        <LongList className="card card-rows" items={matching}>
          {(event) => <Entry event={event} />}
        </LongList>
      ) : (
        <div className="card">
          <EmptyState icon={SearchX} title="No entry matches" text="Try other words or filters.">
            <Button onClick={() => setFilter(EVERY_EVENT)}>Clear filters</Button>
          </EmptyState>
        </div>
      )}
    </>
  );
}

export function Journal({ events, hasOlder }: JournalProps): ReactNode {
  return (
    <Section heading="h2" title="Journal" note="Newest first.">
      {events.length > 0 ? (
        <Entries events={events} hasOlder={hasOlder} />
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
