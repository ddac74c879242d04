import { type PartsOff, partsOffText } from "../../shared/parts-off.ts";
import type { Boundary } from "../../shared/review.ts";
import { count } from "../../shared/wording.ts";

/** Such as "2 hooks, 1 server". */
export function tallyParts(boundaries: Boundary[]): string {
  const amounts: PartsOff = {};
  for (const { kind } of boundaries) {
    if (kind === "member") {
      return count(boundaries.length, "part");
    }
    amounts[kind] = (amounts[kind] ?? 0) + 1;
  }
  return partsOffText(amounts);
}
