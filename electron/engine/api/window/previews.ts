import { randomUUID } from "node:crypto";
import { Refusal } from "../../../../shared/failure.ts";
import type { OpenReview } from "../../trust/review.ts";

const LIFETIME_MS = 5 * 60 * 1000;

interface Issued<Request> {
  token: string;
  expiresAt: number;
  /** What was asked for, so that it can be read again. */
  request: Request;
  shown: OpenReview;
  spent: boolean;
}

function expired(): Refusal {
  return new Refusal(
    "preview-expired",
    "This review is no longer valid. A review lasts five minutes, for one use in one workspace.",
    "Review it again.",
  );
}

/** Holds the snapshot that is being shown, so that exactly those bytes are imported. */
export class Previews<Request> {
  #open: Issued<Request> | undefined;

  /** Voids the preview before it. */
  issue(request: Request, shown: OpenReview): { token: string; expiresAt: number } {
    const ticket = { token: randomUUID(), expiresAt: Date.now() + LIFETIME_MS };
    this.#open = { ...ticket, request, shown, spent: false };
    return ticket;
  }

  /** What is being shown. It can still be read after it has expired. */
  get pending(): OpenReview | undefined {
    return this.#open?.spent ? undefined : this.#open?.shown;
  }

  get pendingRequest(): Request | undefined {
    return this.#open?.spent ? undefined : this.#open?.request;
  }

  requestOf(token: string): Request {
    return this.#issued(token).request;
  }

  /** What a token stands for, while it is valid. */
  peek(token: string): OpenReview {
    const issued = this.#issued(token);
    if (issued.spent || Date.now() >= issued.expiresAt) {
      throw expired();
    }
    return issued.shown;
  }

  /** Spends the token, whatever becomes of the import. */
  redeem(token: string): OpenReview {
    const shown = this.peek(token);
    this.#issued(token).spent = true;
    return shown;
  }

  discard(): void {
    this.#open = undefined;
  }

  #issued(token: string): Issued<Request> {
    if (this.#open === undefined || this.#open.token !== token) {
      throw expired();
    }
    return this.#open;
  }
}
