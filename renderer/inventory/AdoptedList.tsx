import type { ReactNode } from "react";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import { originalsInWords, type Undoable } from "../../shared/inventory.ts";
import type { WorkspaceInventory } from "../../shared/ipc-results.ts";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { LongList } from "../ui/LongList.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Section } from "../ui/Section.tsx";
import { undoAdoption } from "./adoption-store.ts";

function AdoptedRow({ item, personal }: { item: Undoable; personal: boolean }): ReactNode {
  return (
    <div className="card-row">
      <div className="card-row-main">
        <div className="cluster">
          <strong>
            <PackageText text={item.name} />
          </strong>
          {personal && <Badge tone="info">Personal</Badge>}
        </div>
        <p className="faint">
          <PackageText text={originalsInWords(item)} />
        </p>
      </div>
      <Button
        size="small"
        label={`Undo adoption of ${revealOnOneLine(item.name)}`}
        onClick={() => undoAdoption([{ ...item, personal }])}
      >
        Undo adoption
      </Button>
    </div>
  );
}

export function AdoptedList({ inventories }: { inventories: WorkspaceInventory[] }): ReactNode {
  const rows = inventories.flatMap(({ adopted, personal }) =>
    adopted.map((item) => ({ item, personal })),
  );
  if (rows.length === 0) {
    return null;
  }
  return (
    <Section heading="h2" title="Adopted" note="Their originals are switched off, or in the trash.">
      <LongList
        className="card card-rows"
        items={rows}
        keyOf={({ item, personal }) => `${personal}:${item.kind}:${item.id}`}
      >
        {(row) => <AdoptedRow {...row} />}
      </LongList>
    </Section>
  );
}
