import { revealOnOneLine } from "../../shared/hidden-text.ts";

// A native dialog does not scroll, so a package must not be able to push the buttons off screen.
export const MAX_LINE_LENGTH = 160;
export const MAX_NAME_LENGTH = 60;
const MAX_LINES = 8;
// GTK widens a dialog past the screen to fit a long word, unless it has somewhere to break.
const UNBROKEN_RUN = /(?:(?! \w).){64}(?=.)/gu;
const MAY_BREAK = "\u200b";

export interface DialogText {
  type: "question" | "warning";
  message: string;
  detail: string;
  yes: string;
  /** A further button, for a yes that is kept. */
  always?: string;
}

export function fitOnOneLine(text: string, limit: number): { shown: string; isCut: boolean } {
  const start = text.slice(0, 2 * limit + 2);
  const characters = [...revealOnOneLine(start)];
  const isCut = characters.length > limit;
  const shown = characters.slice(0, limit).join("").replace(UNBROKEN_RUN, `$&${MAY_BREAK}`);
  return { shown: isCut ? `${shown}…` : shown, isCut };
}

export function oneLine(text: string, limit: number): string {
  return fitOnOneLine(text, limit).shown;
}

/** As many as fit, and how many do not. */
export function namesWithin(names: string[], length: number): string {
  const shown: string[] = [];
  let used = 0;
  for (const name of names) {
    const line = oneLine(name, MAX_NAME_LENGTH);
    used += line.length + 2;
    if (used > length && shown.length > 0) {
      return `${shown.join(", ")} and ${names.length - shown.length} more`;
    }
    shown.push(line);
  }
  return shown.join(", ");
}

export function section(heading: string, lines: string[], most: number = MAX_LINES): string[] {
  if (lines.length === 0) {
    return [];
  }
  const shown = lines.slice(0, most).map((line) => `• ${oneLine(line, MAX_LINE_LENGTH)}`);
  const more = lines.length > most ? [`• and ${lines.length - most} more`] : [];
  return [[heading, ...shown, ...more].join("\n")];
}
