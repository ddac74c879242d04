import { Blocks, BookOpen, KeyRound, Play, Server } from "lucide-react";
import { type ReactNode, useState } from "react";
import { agentNames } from "../../shared/agent-names.ts";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import {
  concernRank,
  deservesALook,
  type Unmanaged,
  type UnmanagedPlace,
} from "../../shared/inventory.ts";
import type { WorkspaceInventory } from "../../shared/ipc-results.ts";
import { count } from "../../shared/wording.ts";
import { useReviews } from "../decide/review-store.ts";
import { groupFindings } from "../review/group-findings.ts";
import { SeverityBadge } from "../review/SeverityBadge.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { LongList } from "../ui/LongList.tsx";
import { NextStep } from "../ui/NextStep.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { type Picks, picksOf } from "../ui/picks.ts";
import { SelectAll } from "../ui/SelectAll.tsx";
import { previewAdoption } from "./adoption-store.ts";
import { UnmanagedHooks } from "./UnmanagedHooks.tsx";
import "./UnmanagedList.css";

interface Row {
  item: Unmanaged;
  personal: boolean;
}

const KINDS = {
  skill: { icon: BookOpen, label: "Skill" },
  server: { icon: Server, label: "MCP server" },
  plugin: { icon: Blocks, label: "Plugin" },
};

function placeName({ path, entry, plugin }: UnmanagedPlace): string {
  return plugin ?? (entry === undefined ? path : `${path} › ${entry}`);
}

function keyOf({ item, personal }: Row): string {
  return `${personal}:${item.id}`;
}

function review(rows: Row[]): Promise<void> {
  return previewAdoption(rows.map(({ item, personal }) => ({ id: item.id, personal })));
}

function Concerns({ item: { secrets, findings, error } }: { item: Unmanaged }): ReactNode {
  const groups = groupFindings(findings).map(([first]) => first);
  const [worst] = groups;
  return (
    <>
      {secrets.length > 0 && (
        <p className="unmanaged-concern">
          <Badge tone="danger" icon={KeyRound}>
            Secret in plain text
          </Badge>
          <code>
            <PackageText text={secrets.map(({ field }) => field).join(", ")} />
          </code>
        </p>
      )}
      {worst && (
        <p className="unmanaged-concern">
          <SeverityBadge severity={worst.severity} />
          {groups.map(({ title }) => title).join(" · ")}
        </p>
      )}
      {error && (
        <p className="unmanaged-concern">
          <PackageText text={error.message} /> <NextStep hint={error.hint} />
        </p>
      )}
    </>
  );
}

function UnmanagedRow({ row, picks }: { row: Row; picks: Picks<Row> }): ReactNode {
  const { item, personal } = row;
  const { kind, name, agents, places, runsCode, error } = item;
  return (
    <div className="card-row">
      <input
        type="checkbox"
        aria-label={`Select ${revealOnOneLine(name)}`}
        disabled={error !== undefined}
        checked={picks.has(row) && error === undefined}
        onChange={({ target }) => picks.set([row], target.checked)}
      />
      <div className="card-row-main">
        <div className="cluster">
          <strong>
            <PackageText text={name} />
          </strong>
          <Badge icon={KINDS[kind].icon}>{KINDS[kind].label}</Badge>
          {runsCode && kind !== "server" && (
            <Badge tone="warning" icon={Play}>
              Runs code
            </Badge>
          )}
          {personal && <Badge tone="info">Personal</Badge>}
        </div>
        <p className="faint">
          <PackageText
            text={`${[...new Set(places.map(placeName))].join(", ")} · ${agentNames(agents)}`}
          />
        </p>
        <Concerns item={item} />
      </div>
      {error === undefined && (
        <Button
          size="small"
          label={`Review ${revealOnOneLine(name)}`}
          onClick={() => review([row])}
        >
          Review
        </Button>
      )}
    </div>
  );
}

function Choices({ rows, first }: { rows: Row[]; first?: number }): ReactNode {
  const [keys, setKeys] = useState<ReadonlySet<string>>(new Set());
  const isReading = useReviews(({ step }) => step === "reading");
  const picks = picksOf(keys, keyOf, setKeys);
  const adoptable = rows.filter(({ item }) => item.error === undefined);
  const picked = adoptable.filter(picks.has);
  const concerning = rows.filter(({ item }) => deservesALook(item)).length;
  const worstFirst = rows.toSorted((a, b) => concernRank(a.item) - concernRank(b.item));
  return (
    <div className="card">
      {adoptable.length > 0 && (
        <div className="unmanaged-bar">
          <SelectAll items={adoptable} picks={picks} />
          <p>
            {concerning > 0 && (
              <Badge tone="warning">{count(concerning, "deserves", "deserve")} a look first</Badge>
            )}
          </p>
          <Button
            size="small"
            variant={picked.length > 0 ? "primary" : "secondary"}
            disabled={picked.length === 0}
            onClick={() => review(worstFirst.filter((row) => picked.includes(row)))}
          >
            {isReading
              ? "Reading…"
              : `Review and adopt${picked.length > 0 ? ` ${picked.length}` : ""}`}
          </Button>
        </div>
      )}
      <LongList className="card-rows" items={worstFirst} first={first} keyOf={keyOf}>
        {(row) => <UnmanagedRow row={row} picks={picks} />}
      </LongList>
    </div>
  );
}

interface UnmanagedListProps {
  inventories: WorkspaceInventory[];
  /** How many to show before the user asks for more. */
  first?: number;
}

export function hasUnmanaged(inventories: WorkspaceInventory[]): boolean {
  return inventories.some(
    ({ items, hooks, unreadable }) => items.length + hooks.length + unreadable.length > 0,
  );
}

export function UnmanagedList({ inventories, first }: UnmanagedListProps): ReactNode {
  const rows = inventories.flatMap(({ items, personal }) =>
    items.map((item) => ({ item, personal })),
  );
  const unreadable = inventories.flatMap((inventory) => inventory.unreadable);
  return (
    <>
      {rows.length > 0 && <Choices rows={rows} first={first} />}
      <UnmanagedHooks inventories={inventories} first={first} />
      {unreadable.length > 0 && (
        <Notice tone="warning" title="Something may be missing from this list">
          <LongList items={unreadable}>
            {({ error }) => (
              <>
                <PackageText text={error.message} /> <NextStep hint={error.hint} />
              </>
            )}
          </LongList>
        </Notice>
      )}
    </>
  );
}
