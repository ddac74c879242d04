import type { ReactNode } from "react";
import { originWarnings } from "../../shared/origin.ts";
import type { Origin } from "../../shared/review.ts";
import { Notice } from "../ui/Notice.tsx";

export function OriginWarnings({ origin }: { origin: Origin }): ReactNode {
  return originWarnings(origin).map((warning) => (
    <Notice key={warning} tone="warning" title={warning} />
  ));
}
