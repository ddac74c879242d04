import { LOG_LINE_LENGTH, LOG_LINES } from "./limits.ts";
import type { Redactor } from "./redact.ts";

/** The last lines that a server wrote. Nothing gets in without being redacted. */
export class ServerLog {
  readonly #lines: string[] = [];
  #count = 0;
  readonly #redactor: Redactor;
  readonly #onLine: ((line: string) => void) | undefined;

  constructor(redactor: Redactor, onLine?: (line: string) => void) {
    this.#redactor = redactor;
    this.#onLine = onLine;
  }

  add(text: string, isWhole = true): void {
    // A slice would keep all of a long text alive, and a copy does not.
    const head = Buffer.from(text.slice(0, LOG_LINE_LENGTH)).toString();
    const isCut = !isWhole || head.length < text.length;
    const line = (isCut ? this.#redactor.unfinished(head) : this.#redactor.text(head)).trimEnd();
    if (line === "") {
      return;
    }
    this.#lines.push(line);
    this.#count += 1;
    if (this.#lines.length > LOG_LINES) {
      this.#lines.shift();
    }
    this.#onLine?.(line);
  }

  /** Gives a function that answers with the lines that were added after this call. */
  fromNow(): () => string[] {
    const before = this.#count;
    return () => this.#lines.slice(Math.max(0, this.#lines.length - (this.#count - before)));
  }

  lines(): string[] {
    return [...this.#lines];
  }
}
