import { useState } from "react";
import type { CallInput } from "../../shared/ipc.ts";
import type { Boundary, Review } from "../../shared/review.ts";
import type { BoundaryControls } from "./controls.ts";

interface Ticks {
  /** The boundaries of this review that are ticked and not yet approved, as they would be. */
  ticked: Boundary[];
  controls: BoundaryControls;
  clear: () => void;
}

const NONE: ReadonlySet<string> = new Set();

function toggled(hashes: ReadonlySet<string>, { hash }: Boundary): ReadonlySet<string> {
  const next = new Set(hashes);
  if (!next.delete(hash)) {
    next.add(hash);
  }
  return next;
}

export function pinsOf(ticked: Boundary[]): CallInput<"enable">["boundaries"] {
  return ticked.map(({ id, hash, failOpen = false }) => ({ id, hash, failOpen }));
}

export function useTicks(review: Review): Ticks {
  const [hashes, setHashes] = useState(NONE);
  const [failOpen, setFailOpen] = useState(NONE);
  const ticked = review.boundaries.filter(({ hash, approved }) => !approved && hashes.has(hash));

  function clear(): void {
    setHashes(NONE);
    setFailOpen(NONE);
  }

  return {
    ticked: ticked.map((boundary) => ({ ...boundary, failOpen: failOpen.has(boundary.hash) })),
    controls: {
      ticked: hashes,
      failOpen,
      onToggle: (boundary) => setHashes(toggled(hashes, boundary)),
      onToggleFailOpen: (boundary) => setFailOpen(toggled(failOpen, boundary)),
    },
    clear,
  };
}
