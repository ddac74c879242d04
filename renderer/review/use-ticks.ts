import { useState } from "react";
import type { Boundary, Review } from "../../shared/review.ts";
import type { BoundaryControls } from "./controls.ts";

interface Ticks {
  /** The boundaries of this review that are ticked and not yet approved. */
  ticked: Boundary[];
  controls: BoundaryControls;
  clear: () => void;
}

export function useTicks(review: Review): Ticks {
  const [hashes, setHashes] = useState<ReadonlySet<string>>(new Set());

  function toggle({ hash }: Boundary): void {
    const next = new Set(hashes);
    if (!next.delete(hash)) {
      next.add(hash);
    }
    setHashes(next);
  }

  return {
    ticked: review.boundaries.filter(({ hash, approved }) => !approved && hashes.has(hash)),
    controls: { ticked: hashes, onToggle: toggle },
    clear: () => setHashes(new Set()),
  };
}
