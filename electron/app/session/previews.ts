import { randomUUID } from "node:crypto";
import { Refusal } from "../../../shared/failure.ts";

const LIFETIME_MS = 5 * 60 * 1000;

interface Ticket {
  token: string;
  expiresAt: number;
}

function expired(): Refusal {
  return new Refusal(
    "preview-expired",
    "This review is no longer valid. A review lasts five minutes, for one use in one workspace.",
    "Review it again.",
  );
}

/** Holds what is being shown, so that exactly those bytes are acted on. */
export class Previews<Shown> {
  readonly #open = new Map<string, { shown: Shown; spent: boolean }>();
  #expiresAt = 0;

  /** Voids the previews before it. Those of one set share their time, five minutes for each. */
  begin(size: number): (shown: Shown) => Ticket {
    this.discard();
    this.#expiresAt = Date.now() + size * LIFETIME_MS;
    return (shown) => {
      const token = randomUUID();
      this.#open.set(token, { shown, spent: false });
      return { token, expiresAt: this.#expiresAt };
    };
  }

  /** A set of one. */
  issue(shown: Shown): Ticket {
    return this.begin(1)(shown);
  }

  /** What is being shown. It can still be read after it has expired. */
  get pending(): Shown[] {
    return [...this.#open.values()].filter(({ spent }) => !spent).map(({ shown }) => shown);
  }

  /** What a token stood for, even if it is spent or has expired. */
  recall(token: string): Shown {
    const open = this.#open.get(token);
    if (open === undefined) {
      throw expired();
    }
    return open.shown;
  }

  /** What a token stands for, while it is valid. */
  peek(token: string): Shown {
    if (this.#open.get(token)?.spent || Date.now() >= this.#expiresAt) {
      throw expired();
    }
    return this.recall(token);
  }

  /** Spends the token, whatever becomes of the change. */
  redeem(token: string): Shown {
    const shown = this.peek(token);
    this.#open.set(token, { shown, spent: true });
    return shown;
  }

  discard(): void {
    this.#open.clear();
  }
}
