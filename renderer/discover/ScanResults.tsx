import { PackageOpen, SearchX } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import type { ExtensionKind } from "../../shared/extension.ts";
import { formatNumber } from "../../shared/wording.ts";
import type { Installed } from "../../shared/workspace.ts";
import { MOST_AT_ONCE, previewCandidates } from "../import/import-store.ts";
import { Button } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { picksOf } from "../ui/picks.ts";
import { SearchField } from "../ui/SearchField.tsx";
import { type Segment, Segments } from "../ui/Segments.tsx";
import { SelectAll } from "../ui/SelectAll.tsx";
import { SelectionBar } from "../ui/SelectionBar.tsx";
import { VirtualListbox } from "../ui/VirtualListbox.tsx";
import { CandidateRow } from "./CandidateRow.tsx";
import { type OpenScan, updateScan } from "./discover-store.ts";
import { ScanHeader } from "./ScanHeader.tsx";
import { type KindFilter, matching, ofKind, type ScanEntry, scanEntries } from "./scan-entries.ts";
import "./ScanResults.css";

const ROW_HEIGHT = 50;

const KIND_FILTERS: Segment<KindFilter>[] = [
  { value: "all", label: "All" },
  { value: "skill", label: "Skills" },
  { value: "plugin", label: "Plugins" },
];

interface ScanResultsProps {
  open: OpenScan;
  kind: ExtensionKind;
  installed: Installed[];
}

function Candidates({ open, kind, installed }: ScanResultsProps): ReactNode {
  const { scan, query, kinds, selected, digests } = open;
  const entries = useMemo(() => scanEntries(scan), [scan]);
  const shownKind = kinds[kind] ?? (ofKind(entries, kind).length > 0 ? kind : "all");
  const matches = useMemo(() => matching(entries, query), [entries, query]);
  const visible = useMemo(() => ofKind(matches, shownKind), [matches, shownKind]);
  const installedDigests = useMemo(
    () => new Set(installed.map(({ digest }) => digest)),
    [installed],
  );
  const segments = KIND_FILTERS.map(({ value, label }) => ({
    value,
    label: `${label} ${formatNumber(ofKind(matches, value).length)}`,
  }));
  const picks = picksOf(
    open.picked,
    ({ index }: ScanEntry) => index,
    (next) => updateScan(scan, { picked: next }),
  );
  const picked = entries.filter(picks.has);

  function isInstalled(entry: ScanEntry): boolean {
    const digest = digests[entry.index] ?? entry.digest;
    return digest !== undefined && installedDigests.has(digest);
  }

  function showKind(next: KindFilter): void {
    updateScan(scan, { kinds: { ...kinds, [kind]: next } });
  }

  return (
    <>
      <search className="scan-filters">
        <SearchField
          label="Filter what was found"
          value={query}
          onChange={(next) => updateScan(scan, { query: next, selected: undefined })}
        />
        <Segments label="Kind" segments={segments} value={shownKind} onChange={showKind} />
      </search>
      {visible.length > 1 && <SelectAll items={visible} picks={picks} />}
      {visible.length > 0 ? (
        <VirtualListbox
          // Other matches are read from their top.
          key={`${scan.token}:${shownKind}:${query}`}
          label="Candidates"
          items={visible}
          rowHeight={ROW_HEIGHT}
          selectedIndex={visible.findIndex(({ index }) => index === selected)}
          onSelect={({ index }) => updateScan(scan, { selected: index })}
          onOpen={(entry) => previewCandidates(scan, [entry])}
          picks={picks}
        >
          {(entry) => <CandidateRow entry={entry} isInstalled={isInstalled(entry)} />}
        </VirtualListbox>
      ) : (
        <EmptyState icon={SearchX} title="Nothing matches" text="Try other words or another kind.">
          <Button
            onClick={() => updateScan(scan, { query: "", kinds: { ...kinds, [kind]: "all" } })}
          >
            Clear filters
          </Button>
        </EmptyState>
      )}
      {picked.length > 0 ? (
        <SelectionBar
          picked={picked.length}
          hidden={picked.length - visible.filter(picks.has).length}
          onClear={() => picks.set(picked, false)}
        >
          <Button variant="primary" onClick={() => previewCandidates(scan, picked)}>
            Review {formatNumber(Math.min(picked.length, MOST_AT_ONCE))}
          </Button>
        </SelectionBar>
      ) : (
        <p className="scan-note faint">
          Being listed is not a compatibility approval. Select one to check and review it.
        </p>
      )}
    </>
  );
}

export function ScanResults(props: ScanResultsProps): ReactNode {
  const { scan } = props.open;
  return (
    <section className="scan" aria-label="Scan">
      <div className="scan-header stack">
        <ScanHeader scan={scan} />
      </div>
      {scan.candidates.length > 0 ? (
        <Candidates {...props} />
      ) : (
        <EmptyState
          icon={PackageOpen}
          title="No skills or plugins here"
          text="There is no SKILL.md, plugin manifest or marketplace file. Try another branch or repository."
        />
      )}
    </section>
  );
}
