import { MAX_OUTPUT_CHARACTERS } from "./limits.ts";

/** A slice that leaves no half of a surrogate pair at either end. */
export function partOf(text: string, start: number, end?: number): string {
  return text.slice(start, end).replace(/^[\uDC00-\uDFFF]|[\uD800-\uDBFF]$/g, "");
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Notes stand last, in brackets, apart from the result itself. */
export function withNotes(text: string, notes: string[]): string {
  const bracketed = notes.map((note) => `[${note}]`).join("\n");
  return [text, bracketed].filter(Boolean).join("\n\n");
}

/** The lines of a result, up to a count and to the size limit. */
export class Lines {
  readonly kept: string[] = [];
  /** Whether a line was turned away. */
  cut = false;
  readonly #limit: number;
  #characters = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** Takes lines until one does not fit, and says whether all did. */
  add(lines: Iterable<string>): boolean {
    for (const line of lines) {
      this.#characters += line.length + 1;
      if (this.kept.length === this.#limit || this.#characters > MAX_OUTPUT_CHARACTERS + 1) {
        this.cut = true;
        break;
      }
      this.kept.push(line);
    }
    return !this.cut;
  }

  /** For a list of things, such as "path". `narrow` says how to get fewer. */
  report(noun: string, narrow: string, notes: string[]): string {
    if (this.kept.length === 0) {
      return withNotes("", [`No ${noun}s found.`, ...notes]);
    }
    const raise = this.kept.length === this.#limit ? ', or raise "limit"' : "";
    const cut = `Cut after ${counted(this.kept.length, noun)}. ${narrow}${raise}.`;
    return withNotes(this.kept.join("\n"), this.cut ? [cut, ...notes] : notes);
  }
}
