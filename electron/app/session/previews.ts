import { randomUUID } from "node:crypto";
import { Refusal } from "../../../shared/failure.ts";

const LIFETIME_MS = 5 * 60 * 1000;

function expired(): Refusal {
  return new Refusal(
    "preview-expired",
    "This review is no longer valid. A review lasts five minutes, for one use in one workspace.",
    "Review it again.",
  );
}

/** Holds what is being shown, so that exactly those bytes are acted on. */
export class Previews<Shown> {
  #open: { token: string; expiresAt: number; shown: Shown; spent: boolean } | undefined;

  /** Voids the preview before it. */
  issue(shown: Shown): { token: string; expiresAt: number } {
    const ticket = { token: randomUUID(), expiresAt: Date.now() + LIFETIME_MS };
    this.#open = { ...ticket, shown, spent: false };
    return ticket;
  }

  /** What is being shown. It can still be read after it has expired. */
  get pending(): Shown | undefined {
    return this.#open?.spent ? undefined : this.#open?.shown;
  }

  /** What a token stood for, even if it is spent or has expired. */
  recall(token: string): Shown {
    if (this.#open?.token !== token) {
      throw expired();
    }
    return this.#open.shown;
  }

  /** What a token stands for, while it is valid. */
  peek(token: string): Shown {
    const shown = this.recall(token);
    if (this.#open?.spent || Date.now() >= (this.#open?.expiresAt ?? 0)) {
      throw expired();
    }
    return shown;
  }

  /** Spends the token, whatever becomes of the change. */
  redeem(token: string): Shown {
    const shown = this.peek(token);
    this.#open = this.#open && { ...this.#open, spent: true };
    return shown;
  }

  discard(): void {
    this.#open = undefined;
  }
}
