import { commandLine } from "../../../../shared/command-line.ts";
import { revealOnOneLine } from "../../../../shared/hidden-text.ts";
import { maskLikelySecrets } from "./secrets.ts";

const LENGTH = 160;
const LEAD = 40;
// Masking needs to see the whole of a secret that the excerpt cuts through.
const CONTEXT = 400;

/** The line around a place in a text: short, with secrets masked and nothing hidden. */
export function excerptAt(text: string, index: number): string {
  const before = text.slice(Math.max(0, index - CONTEXT), index);
  const lead = before.slice(before.lastIndexOf("\n") + 1);
  const [rest = ""] = text.slice(index, index + LENGTH + CONTEXT).split(/\r?\n/, 1);
  const line = maskLikelySecrets(lead + rest);

  const start = line.length <= LENGTH ? 0 : Math.max(0, lead.length - LEAD);
  const shown = line.slice(start, start + LENGTH).replace(/\p{Surrogate}|(?<=\*{8})\*+/gu, "");
  const opening = start > 0 ? "…" : "";
  const closing = start + LENGTH < line.length ? "…" : "";
  return opening + revealOnOneLine(shown).trim() + closing;
}

/** The start of a text that may have several lines. */
export function excerptOf(text: string): string {
  const start = text.trim().slice(0, LENGTH + CONTEXT);
  return excerptAt(start.replace(/\r?\n/g, " ⏎ "), 0);
}

/** Enough of a text for an excerpt, without its padding. Masked first, as it may start in a secret. */
export function passageAt(text: string, start: number, end: number = text.length): string {
  const from = Math.max(0, start - CONTEXT);
  const masked = maskLikelySecrets(text.slice(from, start + LENGTH + 2 * CONTEXT));
  const passage = masked.slice(start - from, Math.min(end, start + LENGTH + CONTEXT) - from);
  return passage.trim().replace(/\s+/g, (space) => (space.includes("\n") ? "\n" : " "));
}

/** A single word is a string for a shell, which has its own quotes. */
export function launchText(words: string[]): string {
  return words.length === 1 ? words.join("") : commandLine(words);
}
