import type { ReactNode } from "react";
import { statedTogether } from "../../shared/hook-access.ts";
import type { NamedPart } from "../../shared/part-names.ts";
import { isInstructionPack } from "../../shared/requirements.ts";
import { LongList } from "../ui/LongList.tsx";
import { HooksAccess } from "./Access.tsx";
import { BoundaryCard } from "./BoundaryCard.tsx";
import type { Reviewing } from "./controls.ts";
import { useSupport } from "./Support.tsx";
import { withChosenAccess } from "./use-ticks.ts";
import "./BoundaryList.css";

interface BoundaryListProps extends Reviewing {
  parts: NamedPart[];
  /** Stands first in the same card. */
  children?: ReactNode;
}

export function BoundaryList({ review, parts, children, ...shared }: BoundaryListProps): ReactNode {
  const chosen = parts.map((part) => ({
    ...part,
    boundary: withChosenAccess(part.boundary, shared.controls),
  }));
  const supports = useSupport(review);
  const together = new Set(statedTogether(chosen.map(({ boundary }) => boundary)));
  return (
    <div className="boundary-list card">
      {children}
      <HooksAccess hooks={[...together]} controls={shared.controls} />
      <LongList className="card-rows" items={chosen}>
        {({ boundary, ...part }) => (
          <BoundaryCard
            {...part}
            {...shared}
            boundary={together.has(boundary) ? { ...boundary, confinement: undefined } : boundary}
            isPack={isInstructionPack(review, boundary.id)}
            support={supports.get(boundary.id)}
          />
        )}
      </LongList>
    </div>
  );
}
