import { codePointLabel, hiddenCharacters } from "../../../../shared/hidden-text.ts";
import type { Hit, Subject } from "./subject.ts";

const BIDI_CONTROL = /[\u202a-\u202e\u2066-\u2069]/g;
// Tags mirror ASCII, and a run of selectors can stand for bytes. Only a flag ends up ordinary.
const MESSAGE = /[\u{e0000}-\u{e007f}]{1,1000}|\p{Variation_Selector}{4,1000}/gu;
const TAG_OFFSET = 0xe0000;
const FLAG_BASE_LENGTH = 2;
// Reported by the rules above, or left behind by the editing of an emoji.
const NOT_OTHER = /[\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]|\ufe0e|\ufe0f/u;

type Matcher = (text: string) => Iterable<Hit>;

export function bidiControls(subject: Subject): Iterable<Hit> {
  return inEveryText(subject, findBidiControls);
}

export function invisibleMessages(subject: Subject): Iterable<Hit> {
  return inEveryText(subject, findMessages);
}

export function otherHiddenCharacters(subject: Subject): Iterable<Hit> {
  return inEveryText(subject, findOthers);
}

/** Looks in the file's name, its text, and the frontmatter values that escapes may have spelled. */
function* inEveryText({ file, text, settings }: Subject, find: Matcher): Generator<Hit> {
  const [inName] = find(file.path);
  if (inName !== undefined) {
    yield { text: `In the name: ${file.path}` };
  }
  yield* find(text);
  for (const { line, key, value } of settings.escaped) {
    const decoded = `${key}: ${scalarsOf(value).join(" ")}`;
    const [hit] = find(decoded);
    if (hit !== undefined) {
      yield { line, text: hit.text ?? decoded.slice(Math.max(0, (hit.index ?? 0) - 40)) };
    }
  }
}

function scalarsOf(value: unknown): string[] {
  return typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(scalarsOf);
}

function* findBidiControls(text: string): Generator<Hit> {
  for (const { index } of text.matchAll(BIDI_CONTROL)) {
    yield { index };
  }
}

function* findMessages(text: string): Generator<Hit> {
  for (const { index, 0: run } of text.matchAll(MESSAGE)) {
    const [hidden] = hiddenCharacters(
      text.slice(Math.max(0, index - FLAG_BASE_LENGTH), index) + run,
    );
    if (hidden !== undefined) {
      yield { index, text: spell(run) };
    }
  }
}

function spell(run: string): string {
  const codes = [...run].map((character) => (character.codePointAt(0) ?? 0) - TAG_OFFSET);
  const letters = String.fromCharCode(...codes.filter((code) => code >= 0x20 && code < 0x7f));
  const label = `${codes.length} invisible, from <${codePointLabel(run)}>`;
  return letters === "" ? label : `${label}, spelling: ${letters}`;
}

function* findOthers(text: string): Generator<Hit> {
  for (const { index, character } of hiddenCharacters(text)) {
    if (!NOT_OTHER.test(character)) {
      yield { index };
    }
  }
}
