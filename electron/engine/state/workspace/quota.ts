import { Refusal } from "../../../../shared/failure.ts";
import type { FormatId } from "../../../../shared/format-id.ts";
import { count } from "../../../../shared/wording.ts";
import { formatById } from "../../formats/table.ts";

const MAX_EXTENSIONS = 2000;

function full(limit: string): Refusal {
  return new Refusal(
    "limit-exceeded",
    `A workspace holds at most ${limit}.`,
    "Remove one that you no longer use.",
  );
}

/** Counts a workspace's extensions against its limits. */
export class Quota {
  #total = 0;
  readonly #byFormat = new Map<FormatId, number>();

  /** Why one more of this format does not fit, if it does not. */
  refusalFor(format: FormatId): Refusal | undefined {
    const { perWorkspace, label } = formatById(format);
    if (perWorkspace !== undefined && (this.#byFormat.get(format) ?? 0) >= perWorkspace) {
      return full(count(perWorkspace, label));
    }
    return this.#total >= MAX_EXTENSIONS ? full(count(MAX_EXTENSIONS, "extension")) : undefined;
  }

  add(format: FormatId): void {
    this.#total += 1;
    this.#byFormat.set(format, (this.#byFormat.get(format) ?? 0) + 1);
  }
}
