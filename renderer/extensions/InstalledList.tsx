import { SearchX } from "lucide-react";
import { type ReactNode, useDeferredValue, useEffect, useMemo, useState } from "react";
import type { ExtensionKind } from "../../shared/extension.ts";
import type { Installed } from "../../shared/workspace.ts";
import { KINDS } from "../review/kinds.ts";
import {
  type ListFilter,
  NO_FILTER,
  updateList,
  useNavigation,
} from "../state/navigation-store.ts";
import { Button } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { picksOf } from "../ui/picks.ts";
import { SelectAll } from "../ui/SelectAll.tsx";
import { VirtualListbox } from "../ui/VirtualListbox.tsx";
import { CheckUpdatesBar } from "../updates/CheckUpdatesBar.tsx";
import { ExtensionDetail } from "./ExtensionDetail.tsx";
import { ExtensionRow } from "./ExtensionRow.tsx";
import { filterRows } from "./filter-rows.ts";
import { InstalledSelection } from "./InstalledSelection.tsx";
import { ListFilters } from "./ListFilters.tsx";
import "./InstalledList.css";

const ROW_HEIGHT = 58;

function repeatedNames(rows: Installed[]): Set<string> {
  const seen = new Set<string>();
  const repeated = new Set<string>();
  for (const { name } of rows) {
    if (seen.has(name)) {
      repeated.add(name);
    }
    seen.add(name);
  }
  return repeated;
}

export function InstalledList({
  kind,
  rows,
}: {
  kind: ExtensionKind;
  rows: Installed[];
}): ReactNode {
  const { query, status, selectedId } = useNavigation(({ lists }) => lists[kind]);
  const visible = useMemo(() => filterRows(rows, { query, status }), [rows, query, status]);
  const repeated = useMemo(() => repeatedNames(rows), [rows]);
  const selected = rows.find(({ id }) => id === selectedId) ?? visible[0];
  const [pickedIds, setPickedIds] = useState<ReadonlySet<string>>(new Set());
  const picks = picksOf(pickedIds, ({ id }: Installed) => id, setPickedIds);
  const picked = rows.filter(picks.has);

  // The list is drawn first, since the details have to wait for their review anyway.
  const showsDetails = useDeferredValue(true, false);

  // Only the user moves the selection: a row that is added or leaves the filter must not put
  // another extension under the Enable button.
  const shownId = selected?.id;
  useEffect(() => updateList(kind, { selectedId: shownId }), [kind, shownId]);

  function applyFilter(filter: ListFilter): void {
    const matches = filterRows(rows, filter);
    const next = matches.find(({ id }) => id === shownId) ?? matches[0];
    updateList(kind, { ...filter, selectedId: next?.id });
  }

  return (
    <div className="installed">
      <div className="installed-list">
        <ListFilters kind={kind} filter={{ query, status }} onChange={applyFilter} />
        {visible.length > 1 && <SelectAll items={visible} picks={picks} />}
        {visible.length > 0 ? (
          <VirtualListbox
            label={KINDS[kind].title}
            items={visible}
            rowHeight={ROW_HEIGHT}
            selectedIndex={visible.findIndex(({ id }) => id === shownId)}
            picks={picks}
            onSelect={({ id }) => updateList(kind, { selectedId: id })}
          >
            {(row) => <ExtensionRow row={row} showsId={repeated.has(row.name)} />}
          </VirtualListbox>
        ) : (
          <EmptyState
            icon={SearchX}
            title={`No ${kind} matches`}
            text="Try other words or another status."
          >
            <Button onClick={() => applyFilter(NO_FILTER)}>Clear filters</Button>
          </EmptyState>
        )}
        <CheckUpdatesBar rows={rows} />
      </div>
      <section className="installed-detail" aria-label="Details">
        {selected ? (
          showsDetails && <ExtensionDetail key={selected.id} row={selected} />
        ) : (
          <EmptyState
            icon={KINDS[kind].icon}
            title="Nothing selected"
            text={`Choose a ${kind} in the list to review it.`}
          />
        )}
      </section>
      {picked.length > 0 && (
        <InstalledSelection
          rows={picked}
          hidden={picked.length - visible.filter(picks.has).length}
          onClear={() => setPickedIds(new Set())}
        />
      )}
    </div>
  );
}
