import type { ReactNode } from "react";
import { ASKERS, type Asker } from "../../shared/runtime.ts";
import { ASKER_LABELS, askerEffect } from "../../shared/server-list.ts";
import { Button } from "../ui/Button.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Segments } from "../ui/Segments.tsx";

const SEGMENTS = ASKERS.map((value) => ({ value, label: ASKER_LABELS[value] }));

interface WhoAsksProps {
  asks: Asker | undefined;
  always?: string[];
  onChoose: (asks: Asker) => void;
}

export function WhoAsks({ asks, always = [], onChoose }: WhoAsksProps): ReactNode {
  return (
    <div className="server-asks card">
      <div className="card-row">
        <p className="card-row-main">{askerEffect(asks)}</p>
        <Segments
          label="Who asks before a call"
          segments={SEGMENTS}
          value={asks ?? ("" as Asker)}
          onChange={onChoose}
        />
      </div>
      {always.length > 0 && (
        <div className="card-row">
          <p className="card-row-main">
            Always allowed: <PackageText text={always.join(", ")} />
          </p>
          <Button onClick={() => onChoose("plugseal")}>Ask again</Button>
        </div>
      )}
    </div>
  );
}
