import { refKey } from "../../../shared/workspace.ts";
import type { OpenReview } from "../../engine/api/review.ts";

const MOST_BYTES = 64 * 1024 * 1024;

/** The reviews of installed extensions that the page may still be reading, one for each. */
export class RecentReviews {
  readonly #held = new Map<string, { shown: OpenReview; bytes: number }>();
  #bytes = 0;

  /** The oldest give way. The newest stays, whatever its size. */
  add(shown: OpenReview, bytes: number): void {
    const newest = refKey(shown.review);
    this.#drop(newest);
    for (const key of this.#held.keys()) {
      if (this.#bytes + bytes <= MOST_BYTES) {
        break;
      }
      this.#drop(key);
    }
    this.#held.set(newest, { shown, bytes });
    this.#bytes += bytes;
  }

  get newestFirst(): OpenReview[] {
    return [...this.#held.values()].map(({ shown }) => shown).reverse();
  }

  #drop(key: string): void {
    this.#bytes -= this.#held.get(key)?.bytes ?? 0;
    this.#held.delete(key);
  }
}
