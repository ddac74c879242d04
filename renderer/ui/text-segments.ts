import { codePointLabel, hiddenCharacters } from "../../shared/hidden-text.ts";

export interface TextSegment {
  start: number;
  /** For a hidden segment, the code points of its characters. */
  text: string;
  hidden: boolean;
}

/** Splits package text into what can be seen and runs of what cannot. */
export function textSegments(text: string): TextSegment[] {
  const segments: TextSegment[] = [];
  let position = 0;
  for (const { index, character } of hiddenCharacters(text)) {
    if (index > position) {
      segments.push({ start: position, text: text.slice(position, index), hidden: false });
    }
    const label = `<${codePointLabel(character)}>`;
    const last = segments.at(-1);
    if (last?.hidden) {
      last.text += label;
    } else {
      segments.push({ start: index, text: label, hidden: true });
    }
    position = index + character.length;
  }
  if (position < text.length) {
    segments.push({ start: position, text: text.slice(position), hidden: false });
  }
  return segments;
}
