// Controls, format characters (bidi, zero-width, tags), line separators and blank-looking fillers.
// Tabs and line endings are left out. A carriage return on its own can overwrite a terminal's line.
const CANDIDATE = /(?![\t\n]|\r\n)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

const JOINER = /[\u200c\u200d]/u;
const SELECTOR = /\p{Variation_Selector}/u;
const ENDS_IN_EMOJI = /[\p{Extended_Pictographic}\p{Emoji_Modifier}]\ufe0f?$/u;
const PRESENTATION_SELECTOR = /[\ufe0e\ufe0f]/u;
const ENDS_IN_SYMBOL = /[\p{Emoji}\p{Symbol}]$/u;
const ENDS_IN_VARIABLE_GLYPH = /[\p{Script=Han}\p{Script=Mongolian}]$/u;
const ENDS_IN_JOINING_SCRIPT =
  /(?![\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Han}])[\p{L}\p{Mn}\p{Mc}]$/u;

// England, Scotland and Wales are the only flags that are spelled with tag characters.
const FLAGS = ["gbeng", "gbsct", "gbwls"].map((region) => {
  const tags = [...region].map((letter) => 0xe0000 + letter.charCodeAt(0));
  return String.fromCodePoint(0x1f3f4, ...tags, 0xe007f);
});
const FLAG_LENGTH = 14;

export interface HiddenCharacter {
  index: number;
  character: string;
}

/** Whether a character does its ordinary job here, as the joiners of emoji and Persian do. */
function isOrdinary(text: string, index: number, character: string): boolean {
  const before = text.slice(Math.max(0, index - 3), index);
  if (PRESENTATION_SELECTOR.test(character)) {
    return ENDS_IN_SYMBOL.test(before);
  }
  if (SELECTOR.test(character)) {
    return ENDS_IN_VARIABLE_GLYPH.test(before) && !SELECTOR.test(before.slice(-1));
  }
  if (JOINER.test(character)) {
    const followsSelector = SELECTOR.test(before.slice(-1));
    return ENDS_IN_EMOJI.test(before) || (!followsSelector && ENDS_IN_JOINING_SCRIPT.test(before));
  }
  const around = text.slice(Math.max(0, index - FLAG_LENGTH + 2), index + FLAG_LENGTH - 2);
  return character.length === 2 && FLAGS.some((flag) => around.includes(flag));
}

/** Characters that a reader would not see, or that change how the text around them is shown. */
export function* hiddenCharacters(text: string): Generator<HiddenCharacter> {
  for (const match of text.matchAll(CANDIDATE)) {
    if (!isOrdinary(text, match.index, match[0])) {
      yield { index: match.index, character: match[0] };
    }
  }
}

export function codePointLabel(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return `U+${hex.padStart(4, "0")}`;
}

/** Package text as it may be shown anywhere: each hidden character becomes `<U+202E>`. */
export function revealHidden(text: string): string {
  let revealed = "";
  let position = 0;
  for (const { index, character } of hiddenCharacters(text)) {
    revealed += `${text.slice(position, index)}<${codePointLabel(character)}>`;
    position = index + character.length;
  }
  return revealed + text.slice(position);
}

/** For places where a line break could pass package text off as our own. */
export function revealOnOneLine(text: string): string {
  return revealHidden(text.replace(/\r?\n|\t/g, " "));
}
