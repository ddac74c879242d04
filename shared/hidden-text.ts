const PLAIN_ASCII = /^[\t\n -~]*$/;
const PLAIN_LINE = /^[ -~]*$/;

const SOURCES = {
  // Controls, format characters (bidi, zero-width, tags), line separators and blank fillers. Tabs
  // and line endings are left out. A carriage return on its own can overwrite a terminal's line.
  candidate: String.raw`(?![\t\n]|\r\n)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]`,
  joiner: String.raw`[\u200c\u200d]`,
  selector: String.raw`\p{Variation_Selector}`,
  presentationSelector: String.raw`[\ufe0e\ufe0f]`,
  endsInEmoji: String.raw`[\p{Extended_Pictographic}\p{Emoji_Modifier}]\ufe0f?$`,
  endsInSymbol: String.raw`[\p{Emoji}\p{Symbol}]$`,
  endsInVariableGlyph: String.raw`[\p{Script=Han}\p{Script=Mongolian}]$`,
  endsInJoiningScript: String.raw`(?![\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Han}])[\p{L}\p{Mn}\p{Mc}]$`,
};

type PatternName = keyof typeof SOURCES;

const compiled: Partial<Record<PatternName, RegExp>> = {};

/** As literals, these Unicode classes would cost every run of the CLI about ten milliseconds. */
function pattern(name: PatternName): RegExp {
  compiled[name] ??= new RegExp(SOURCES[name], name === "candidate" ? "gu" : "u");
  return compiled[name];
}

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
  if (pattern("presentationSelector").test(character)) {
    return pattern("endsInSymbol").test(before);
  }
  if (pattern("selector").test(character)) {
    return (
      pattern("endsInVariableGlyph").test(before) && !pattern("selector").test(before.slice(-1))
    );
  }
  if (pattern("joiner").test(character)) {
    const followsSelector = pattern("selector").test(before.slice(-1));
    return (
      pattern("endsInEmoji").test(before) ||
      (!followsSelector && pattern("endsInJoiningScript").test(before))
    );
  }
  const around = text.slice(Math.max(0, index - FLAG_LENGTH + 2), index + FLAG_LENGTH - 2);
  return character.length === 2 && FLAGS.some((flag) => around.includes(flag));
}

/** Characters that a reader would not see, or that change how the text around them is shown. */
export function* hiddenCharacters(text: string): Generator<HiddenCharacter> {
  if (PLAIN_ASCII.test(text)) {
    return;
  }
  for (const match of text.matchAll(pattern("candidate"))) {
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

/** For places where a line break could pass package text off as our own. It stays visible. */
export function revealOnOneLine(text: string): string {
  return PLAIN_LINE.test(text)
    ? text
    : revealHidden(text.replace(/\r?\n/g, " ↵ ").replaceAll("\t", " "));
}
