import { Blocks, BookOpen, KeyRound, Server } from "lucide-react";
import type { ReactNode } from "react";
import { agentNames } from "../../shared/agent-names.ts";
import { SEVERITY_ORDER } from "../../shared/extension.ts";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import type { Unmanaged, UnmanagedPlace } from "../../shared/inventory.ts";
import type { WorkspaceInventory } from "../../shared/ipc-results.ts";
import { groupFindings } from "../review/group-findings.ts";
import { SeverityBadge } from "../review/SeverityBadge.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { LongList } from "../ui/LongList.tsx";
import { NextStep } from "../ui/NextStep.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { previewAdoption } from "./adoption-store.ts";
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

/** A secret in the open or a serious finding must not be among the rows that are folded away. */
function rankOf({ secrets, findings }: Unmanaged): number {
  const [worst] = groupFindings(findings);
  if (secrets.length > 0) {
    return SEVERITY_ORDER.high - 1;
  }
  return worst ? SEVERITY_ORDER[worst[0].severity] : SEVERITY_ORDER.low + 1;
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

function UnmanagedRow({ item, personal }: Row): ReactNode {
  const { id, kind, name, agents, places } = item;
  return (
    <div className="card-row">
      <div className="card-row-main">
        <div className="cluster">
          <strong>
            <PackageText text={name} />
          </strong>
          <Badge icon={KINDS[kind].icon}>{KINDS[kind].label}</Badge>
          {personal && <Badge tone="info">Personal</Badge>}
        </div>
        <p className="faint">
          <PackageText
            text={`${[...new Set(places.map(placeName))].join(", ")} · ${agentNames(agents)}`}
          />
        </p>
        <Concerns item={item} />
      </div>
      <Button
        size="small"
        label={`Adopt ${revealOnOneLine(name)}`}
        onClick={() => previewAdoption({ id, personal })}
      >
        Adopt
      </Button>
    </div>
  );
}

interface UnmanagedListProps {
  inventories: WorkspaceInventory[];
  /** How many to show before the user asks for more. */
  first?: number;
}

export function hasUnmanaged(inventories: WorkspaceInventory[]): boolean {
  return inventories.some(({ items, unreadable }) => items.length + unreadable.length > 0);
}

export function UnmanagedList({ inventories, first }: UnmanagedListProps): ReactNode {
  const rows = inventories.flatMap(({ items, personal }) =>
    items.map((item) => ({ item, personal })),
  );
  const unreadable = inventories.flatMap((inventory) => inventory.unreadable);
  const worstFirst = rows.toSorted((a, b) => rankOf(a.item) - rankOf(b.item));
  return (
    <>
      {rows.length > 0 && (
        <LongList
          className="card card-rows"
          items={worstFirst}
          first={first}
          keyOf={({ item, personal }) => `${personal}:${item.id}`}
        >
          {(row) => <UnmanagedRow {...row} />}
        </LongList>
      )}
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
