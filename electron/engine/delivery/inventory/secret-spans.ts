import { knownSecrets } from "../../review/findings/secrets.ts";
import { REFERENCE } from "./references.ts";
import type { Spot } from "./transport-texts.ts";

interface Span {
  start: number;
  end: number;
}

const SECRET_NAME =
  /TOKEN(?!S|IZ)|SECRET|PASSW|PASSPHRASE|CREDENTIAL|COOKIE|BEARER|AUTHORIZATION|CONNECTION_?STRING|KEYS?(?:_|$)|(?:^|_)(?:PAT|PASS|PWD|PIN|AUTH|DSN|JWT|SIG|SIGNATURE|SESSION)(?:_|$)/;
const ABOUT_A_SECRET =
  /^_*(?:NO|USE|ENABLE|DISABLE)_|_(?:FILE|PATH|DIR|ID|NAME|USER|USERNAME|TYPE|MODE|METHOD|HEADER|ENV|VAR|TIMEOUT|TTL|LIMIT|PORT|HOST)$|(?:PROJECT|SPACE|SORT|PUBLIC)_KEYS?$/;
const SWITCH = /^(?:true|false|yes|no|on|off|none|oauth|[01])?$/i;
const PATH = /^(?:~|\.{1,2}|\0+|[A-Za-z]:)?[\\/]/;
const SCHEME = /^(?:bearer|basic|token|apikey|bot) +/i;
const URL_START = /^[a-z][a-z\d+.:-]{0,31}:\/\//i;

const USER_INFO = /:\/\/([^\s/?#]{1,2048})@/dg;
// Only the name is consumed, so that one pair inside the value of another is found too.
const PAIR = /(?<![\w.-])([\w.-]{1,128})(?:\\?["'])?(?:=|: *| +(?=[^\s-]))(?:\\?["'])?/g;
const PAIR_VALUE = /^(?:(?:bearer|basic|token) +)?([^\s"'&;]+)/di;
const PAIR_REACH = 4096;
const LONG_RUN = /[\w+=~-]{20,}/g;
const HEX_OR_UUID = /^(?:[\da-f]{32,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/i;

function namesSecret(name: string): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, "$1_$2").replace(/\W/g, "_");
  return SECRET_NAME.test(words.toUpperCase()) && !ABOUT_A_SECRET.test(words.toUpperCase());
}

/** Words change between letter cases and digits far less often than generated keys do. */
function looksGenerated(run: string): boolean {
  const pieces = run.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  const isMixed = [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(run));
  return run.length >= 20 && isMixed && pieces.length * 3 > run.length;
}

function isSecretValue(name: string, value: string): boolean {
  if (!namesSecret(name) || SWITCH.test(value.trim()) || URL_START.test(value)) {
    return false;
  }
  return !PATH.test(value) || /pass/i.test(name) || looksGenerated(value);
}

function spanOf(match: RegExpExecArray): Span {
  return { start: match.index, end: match.index + match[0].length };
}

/** The password of `user:password@`, or a lone key in the place of the user. */
function* userInfoSpans(text: string): Generator<Span> {
  for (const match of text.matchAll(USER_INFO)) {
    const [start = 0, end = 0] = match.indices?.[1] ?? [];
    const colon = text.slice(start, end).indexOf(":");
    if (colon >= 0 || end - start >= 16) {
      yield { start: start + colon + 1, end };
    }
  }
}

/** `name=value`, `Name: value` and `--name value`, as in queries, headers, JSON and scripts. */
function* pairSpans(text: string): Generator<Span> {
  for (const match of text.matchAll(PAIR)) {
    const name = match[1] ?? "";
    const { end: from } = spanOf(match);
    const isProse = !/[=:]/.test(match[0]) && !name.startsWith("-");
    // As in `example/auth:latest` or `https://auth.example:8443`.
    const isAddress = text[match.index - 1] === "/";
    if (isProse || isAddress || !namesSecret(name)) {
      continue;
    }
    const value = PAIR_VALUE.exec(text.slice(from, from + PAIR_REACH));
    const [start = 0, end = 0] = value?.indices?.[1] ?? [];
    if (isSecretValue(name, value?.[1] ?? "")) {
      yield { start: from + start, end: from + end };
    }
  }
}

/** In a command line, or under a name such as `TEAM_ID`, a hash is a commit or an id. */
function* generatedSpans(text: string, { place, name }: Spot): Generator<Span> {
  const hashesCount = URL_START.test(text) ? !text.startsWith("git+") : place !== "command-line";
  const isLabel = /(?:^|[_-])(?:id|sha|commit|hash)$/i.test(name);
  for (const match of isLabel || PATH.test(text) ? [] : text.matchAll(LONG_RUN)) {
    const value = match[0].replace(/^[\w-]+=(?=[^=])/, "");
    const { end } = spanOf(match);
    if (looksGenerated(value) || (hashesCount && HEX_OR_UUID.test(value))) {
      yield { start: end - value.length, end };
    }
  }
}

function merged(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last !== undefined && span.start <= last.end) {
      last.end = Math.max(last.end, span.end);
    } else {
      result.push({ ...span });
    }
  }
  return result;
}

function candidates(text: string, spot: Spot): Span[] {
  const whole = { start: SCHEME.exec(text)?.[0].length ?? 0, end: text.length };
  const isFlag = spot.place === "command-line" && text.startsWith("-");
  if (!isFlag && isSecretValue(spot.name, text)) {
    return [whole];
  }
  const spans = merged([
    ...[...knownSecrets(text)].map(spanOf),
    ...userInfoSpans(text),
    ...pairSpans(text),
    ...generatedSpans(text, spot),
  ]);
  // Where a secret ends is only certain in an address, whose host a reviewer has to see.
  const isWholeValue = spot.place !== "url" && !URL_START.test(text);
  return spans.length > 0 && isWholeValue ? [whole] : spans;
}

/** The parts of a text that look secret, in order. A reference is never part of one. */
export function secretSpans(text: string, spot: Spot): Span[] {
  const written = text.replace(REFERENCE, (whole) => "\0".repeat(whole.length));
  return candidates(written, spot).flatMap(({ start, end }) => {
    const pieces = [...written.slice(start, end).matchAll(/[^\0]+/g)];
    const isOnlyPiece = pieces[0]?.[0].length === end - start;
    return pieces
      .filter(([piece]) => (isOnlyPiece ? piece.trim() !== "" : /[\p{L}\p{N}]/u.test(piece)))
      .map((piece) => ({ start: start + piece.index, end: start + spanOf(piece).end }));
  });
}
