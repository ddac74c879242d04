import { looksSecret } from "../../../formats/environment.ts";
import { reference } from "../references.ts";
import { secretSpans } from "../secret-spans.ts";
import type { Spot } from "../transport-texts.ts";
import { fieldName } from "./entry.ts";

const BRACKETED =
  /<[\w ./-]{1,200}>|\{\{[\w .-]{1,80}\}\}|[[{]your[\w -]{1,80}[\]}]|\{[a-z_-]{1,40}\}/;
const EXAMPLE_PATH =
  /(?:[a-z]:)?(?:[\\/](?:absolute|full))?(?:(?:^|[\\/])path[\\/]to|[\\/](?:users|home)[\\/](?:username|you|your[_-]?(?:user)?name))(?![\w-])[^,:"]*/;
const EXAMPLE_WORD =
  /(?:[a-z]{1,8}[_-]){0,2}(?:your[_-][a-z_-]{1,60}|x{4,200}(?:-x{1,40}){0,8}|[a-z_-]{1,60}[_-]here|(?:replace|change)[_-]?me)/;
/** A reference comes first, so that its name is never taken for a blank. */
const BLANK = new RegExp(
  `\\$\\{[^{}]*\\}|${BRACKETED.source}|(?<![\\w.~}-])(?:${EXAMPLE_PATH.source}|${EXAMPLE_WORD.source}(?![\\w-]))`,
  "gi",
);
/** As the whole of a variable's or a header's value. */
const WHOLE_BLANK = /^(?:(?:[a-z]{1,8}[_-]){0,2}(?:\.{3}|…|\*{3,})|x{3}|your [a-z ]{1,60})$/i;
/** Names a secret in place of being one, as `INSERT_TOKEN`, `my-api-key` and `[API KEY]` do. */
const NAMES_SECRET =
  /^(?:<>|\[[A-Za-z _-]{1,40}\]|(?:[A-Z]{1,20}_){1,5}(?:KEY|TOKEN|SECRET)|(?:my|the|insert)[_-](?:api[_-]?|access[_-]?)?(?:key|token))$/;
const SCHEME = /^(?:bearer|basic|token) +/i;
/** OpenCode's spelling, and Gemini CLI's where it cannot be part of a password. */
const OTHER_REFERENCE = /(?<!\$)\{env:([A-Za-z_]\w*)\}|(?<=^|[ =])\$([A-Z]+(?:_[A-Z\d]+)+)$/g;
const FILLER =
  /(?<![a-z])(?:your|here|insert|enter|absolute|path[\\/]to|users|username(?=[\\/])|x{3,})(?![a-z])/gi;

function isRealSecret(text: string): boolean {
  const unnamed: Spot = { place: "header", field: "", name: "" };
  return !/x{4}|your/i.test(text) && secretSpans(text, unnamed).length > 0;
}

function wantedName(blank: string, isWhole: boolean, { place, name }: Spot): string {
  if (isWhole && place === "env") {
    return /^\w+$/.test(name) ? name : fieldName(name);
  }
  if (isWhole && place !== "url" && name !== "") {
    return /^authorization$/i.test(name) ? "API_TOKEN" : fieldName(name);
  }
  return fieldName(blank.replace(FILLER, ""));
}

/** Turns what a README leaves for its reader, such as `<YOUR_TOKEN>`, into references to fields. */
export function blankMarker(variables: string[]): (text: string, spot: Spot) => string {
  const taken = new Map<string, string>(variables.map((name) => [name, `env.${name}`]));

  function fieldFor(blank: string, isWhole: boolean, spot: Spot): string {
    const meaning = isWhole && spot.place === "env" ? spot.field : blank;
    let name = wantedName(blank, isWhole, spot);
    while ((taken.get(name) ?? meaning) !== meaning) {
      name = `${name}_${taken.size + 1}`;
    }
    taken.set(name, meaning);
    return reference(name);
  }

  return (written: string, spot: Spot): string => {
    const text = written.replace(OTHER_REFERENCE, (_, braced, bare) => reference(braced ?? bare));
    const scheme = SCHEME.exec(text)?.[0] ?? "";
    const value = text.slice(scheme.length);
    const isNamed = spot.place === "env" || spot.place === "header";
    if (isNamed && (WHOLE_BLANK.test(value) || value === spot.name)) {
      return scheme + fieldFor(value, true, spot);
    }
    const [, flag, attached] = /^(--[\w-]+)=(.*)$/s.exec(text) ?? [];
    const named = { ...spot, name: flag ?? spot.name };
    const isForSecret = looksSecret(fieldName(named.name));
    if (isForSecret && NAMES_SECRET.test(attached ?? value)) {
      return (flag ? `${flag}=` : scheme) + fieldFor(attached ?? value, true, named);
    }
    // An empty key may be meant as none, so it can be filled in and need not be.
    if (isForSecret && text === "" && spot.place === "env" && /^\w+$/.test(spot.name)) {
      return reference(`${spot.name}:-`);
    }
    return text.replace(BLANK, (blank) => {
      // A server may fill in a template of its own, such as `{date}`.
      const isBraced = /^\{(?!\{|your)/i.test(blank);
      if (blank.startsWith("$") || (isBraced && spot.place !== "header" && spot.place !== "url")) {
        return blank;
      }
      // People put their key between the brackets, and it must not become a field's name.
      if (blank.startsWith("<") && isRealSecret(blank.slice(1, -1))) {
        return blank.slice(1, -1);
      }
      return fieldFor(blank, blank === (attached ?? value), named);
    });
  };
}
