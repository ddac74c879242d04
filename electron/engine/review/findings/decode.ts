import { constants, unzipSync } from "node:zlib";
import { COMMAND_END } from "./shell-patterns.ts";

// An excerpt shows only the start, so only the start is decoded.
const MAX_LITERAL = 4096;
const MAX_UNZIPPED = 256 * 1024;
const MAX_LITERALS = 16;
const MAX_LAYERS = 3;
const REACH = 64 * 1024;

const BASE32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
const ENCODED = /[\w+/-]{8,}={0,2}/g;
const QUOTED = /"([^"\n]{4,})"|'([^'\n]{4,})'/g;
const ASSIGNMENT = /\b(\w{1,64}) {0,8}= {0,8}(b?["'][^"'\n]{4,4096}["']?|[\w+/=]{8,4096})/g;
const WRITTEN = /\becho ["']?[\w+/=]{8,}["']? ?>/g;
const HERE_DOCUMENT = /(?<!<)<<-? ?["']?(\w{1,32})/;
const ESCAPE = /(?:\\x|%)([0-9a-f]{2})|\\u([0-9a-f]{4})|\\0?([0-7]{3})/gi;
const ALL_ESCAPES = /(?:%[0-9a-f]{2}){8,}/gi;
const CHARACTER_CODES = /\d{2,3}(?:(?:, ?|\) ?[+.] ?chr\()\d{2,3}){3,1000}/;
const READABLE = /^[\t\n\r -~]{4}[\s -~\xa0-\ufffc]*\ufffd?$/;

/** What the literals in the command around a span decode to, as far as that is text. Runs nothing. */
export function decodedLiterals(text: string, start: number, end: number): string[] {
  const before = text.slice(Math.max(0, start - REACH), start);
  const lead = before.split(COMMAND_END).at(-1) ?? "";
  const [tail = "", ...below] = text.slice(end, end + MAX_LITERAL).split(/\r?\n/);
  const command = lead + text.slice(start, Math.min(end, start + REACH)) + tail;
  const own = decodeIn(command, command);
  if (own.length > 0) {
    return own;
  }
  const endMark = HERE_DOCUMENT.exec(command)?.[1];
  if (endMark !== undefined) {
    const length = below.findIndex((line) => line.trim() === endMark);
    return decodeIn(below.slice(0, length === -1 ? undefined : length).join(""), command);
  }
  const words = new Set(command.match(/\w+/g));
  const named = [...before.matchAll(ASSIGNMENT)].findLast(([, name = ""]) => words.has(name));
  // Or the line before wrote it to a file.
  const written = before.slice(-MAX_LITERAL).match(WRITTEN)?.at(-1);
  return decodeIn(named?.[2] ?? written ?? "", command);
}

/** What the literals of a short text decode to that nobody could read as they stand. */
export function decodedIn(text: string): string[] {
  const decoded = [
    ...longest(text.match(ENCODED) ?? []).map((literal) => unwrap(literal)),
    ...(text.match(ALL_ESCAPES) ?? []).map(spellOut),
    ...fromCodes(text),
  ];
  return decoded.filter((each): each is string => READABLE.test(each ?? ""));
}

function decodeIn(source: string, command: string): string[] {
  const encoded = longest(source.match(ENCODED) ?? []);
  const quoted = longest(
    [...source.replace(/"\$\(/g, "").matchAll(QUOTED)].map((m) => m[1] ?? m[2] ?? ""),
  );
  const isReversed = /\brev\b|\[::-1\]|\.reverse\(/.test(command);
  const isRotated = /rot_?13|n-za-m/i.test(command);
  const attempts = [
    (): (string | undefined)[] => encoded.map((literal) => unwrap(literal)),
    (): (string | undefined)[] =>
      isReversed ? encoded.map((literal) => unwrap(reverse(literal))) : [],
    (): string[] => (/base32|b32/i.test(command) ? encoded.map(fromBase32) : []),
    (): string[] => quoted.filter((literal) => literal.search(ESCAPE) !== -1).map(spellOut),
    (): string[] => (isReversed ? quoted.slice(0, 1).map(reverse) : []),
    (): string[] =>
      isRotated ? quoted.filter((each) => !/-z|rot_?13/i.test(each)).map(rotate) : [],
    (): string[] => (/char|chr|CodePoint|bytes/i.test(command) ? fromCodes(source) : []),
  ];
  for (const attempt of attempts) {
    const decoded = attempt().filter((each): each is string => READABLE.test(each ?? ""));
    if (decoded.length > 0) {
      return decoded;
    }
  }
  return [];
}

function longest(literals: string[]): string[] {
  const sorted = literals.toSorted((a, b) => b.length - a.length);
  return sorted.slice(0, MAX_LITERALS).map((literal) => literal.slice(0, MAX_LITERAL));
}

/** Hex or base64, perhaps compressed, perhaps several times over. */
function unwrap(literal: string, layers: number = MAX_LAYERS): string | undefined {
  const bytes = unzip(Buffer.from(literal, /^[0-9a-f]+$/i.test(literal) ? "hex" : "base64"));
  // PowerShell encodes UTF-16.
  const text = bytes.toString(bytes[1] === 0 ? "utf16le" : "utf8", 0, MAX_LITERAL);
  if (!READABLE.test(text)) {
    return undefined;
  }
  const isWrapped = layers > 1 && /^[\w+/=]{8,}\s?$/.test(text);
  return (isWrapped ? unwrap(text.trim(), layers - 1) : undefined) ?? text;
}

function fromBase32(literal: string): string {
  const digits = [...(/^[A-Z2-7]*/.exec(literal)?.[0] ?? "")].map((digit) => BASE32.indexOf(digit));
  const bits = digits.map((digit) => digit.toString(2).padStart(5, "0")).join("");
  return Buffer.from(
    (bits.match(/.{8}/g) ?? []).map((byte) => Number.parseInt(byte, 2)),
  ).toString();
}

function unzip(bytes: Buffer): Buffer {
  try {
    return unzipSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: MAX_UNZIPPED });
  } catch {
    return bytes;
  }
}

function spellOut(literal: string): string {
  return literal.replace(ESCAPE, (_, byte?: string, unit?: string, octal: string = "") => {
    const hex = byte ?? unit;
    return String.fromCharCode(Number.parseInt(hex ?? octal, hex === undefined ? 8 : 16));
  });
}

function reverse(literal: string): string {
  return [...literal].reverse().join("");
}

function rotate(literal: string): string {
  return literal.replace(/[a-z]/gi, (letter) =>
    String.fromCharCode(letter.charCodeAt(0) + (letter.toLowerCase() < "n" ? 13 : -13)),
  );
}

function fromCodes(source: string): string[] {
  const codes = CHARACTER_CODES.exec(source)?.[0].split(/\D+/).map(Number);
  return codes === undefined ? [] : [String.fromCharCode(...codes)];
}
