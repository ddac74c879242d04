import type { ReactNode } from "react";
import type { Wait, WaitReason } from "../../shared/waiting.ts";
import { count } from "../../shared/wording.ts";
import { type Installed, refKey } from "../../shared/workspace.ts";
import { reviewInstalled } from "../decide/open-installed.ts";
import { Button } from "../ui/Button.tsx";
import { reviewUpdates } from "../updates/update-store.ts";

interface Batch {
  noun: string;
  reasons: WaitReason[];
  review(rows: Installed[]): Promise<void>;
}

const BATCHES: Batch[] = [
  { noun: "approval", reasons: ["changed", "parts"], review: reviewInstalled },
  { noun: "update", reasons: ["update"], review: reviewUpdates },
];

/** A button for each kind of decision of which several wait, and which one yes can answer. */
export function ReviewAll({ waiting, rows }: { waiting: Wait[]; rows: Installed[] }): ReactNode {
  return BATCHES.map(({ noun, reasons, review }) => {
    const keys = new Set(
      waiting.flatMap(({ reason, extension }) =>
        extension && reasons.includes(reason) ? refKey(extension) : [],
      ),
    );
    const its = rows.filter((row) => keys.has(refKey(row)));
    return (
      its.length > 1 && (
        <Button key={noun} onClick={() => review(its)}>
          Review all {count(its.length, noun)}
        </Button>
      )
    );
  });
}
