const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

const ESCAPE_LETTERS = '"\\/bfnrt';
const ESCAPED = '"\\/\b\f\n\r\t';

/**
 * A value in the host's JSON, which is well formed and has no spaces between its tokens.
 * Text is decoded only when it is asked for, which saves fuel.
 */
export class Json {
  /** An array's items, or an object's keys and values in turn. */
  items: Json[] = [];
  private bytes: ArrayBuffer;
  private start: i32;
  private end: i32 = 0;

  constructor(bytes: ArrayBuffer, start: i32) {
    this.bytes = bytes;
    this.start = start;
    const first = this.byteAt(start);
    if (first === QUOTE) {
      this.end = this.endOfText();
    } else if (first === OPEN_ARRAY || first === OPEN_OBJECT) {
      this.end = this.readItems();
    } else {
      this.end = this.endOfWord();
    }
  }

  /** An object's field. One that is absent reads as null. */
  get(key: string): Json {
    const count = this.byteAt(this.start) === OPEN_OBJECT ? this.items.length : 0;
    for (let index = 0; index < count; index += 2) {
      if (this.items[index].text() === key) {
        return this.items[index + 1];
      }
    }
    return new Json(String.UTF8.encode("null"), 0);
  }

  /** The value as JSON, such as `12.5` or `true`. */
  raw(): string {
    const pointer = changetype<usize>(this.bytes) + this.start;
    return String.UTF8.decodeUnsafe(pointer, this.end - this.start);
  }

  /** A string's text. Any other value gives "". */
  text(): string {
    return this.byteAt(this.start) === QUOTE ? unescaped(this.raw().slice(1, -1)) : "";
  }

  private byteAt(index: i32): i32 {
    return load<u8>(changetype<usize>(this.bytes) + index);
  }

  private endOfText(): i32 {
    const base = changetype<usize>(this.bytes);
    let pointer = base + this.start + 1;
    while (load<u8>(pointer) !== QUOTE) {
      pointer += load<u8>(pointer) === BACKSLASH ? 2 : 1;
    }
    return i32(pointer - base) + 1;
  }

  private endOfWord(): i32 {
    let index = this.start;
    while (index < this.bytes.byteLength && this.byteAt(index) !== COMMA && !this.closes(index)) {
      index++;
    }
    return index;
  }

  private closes(index: i32): bool {
    return this.byteAt(index) === CLOSE_ARRAY || this.byteAt(index) === CLOSE_OBJECT;
  }

  private readItems(): i32 {
    let index = this.start + 1;
    while (!this.closes(index)) {
      // One comma or colon stands before each item but the first.
      const item = new Json(this.bytes, this.items.length === 0 ? index : index + 1);
      this.items.push(item);
      index = item.end;
    }
    return index + 1;
  }
}

function unescaped(text: string): string {
  const parts: string[] = [];
  let from = 0;
  for (let at = text.indexOf("\\"); at !== -1; at = text.indexOf("\\", from)) {
    parts.push(text.slice(from, at));
    const letter = text.charAt(at + 1);
    if (letter === "u") {
      from = at + 6;
      parts.push(String.fromCharCode(i32.parse(text.slice(at + 2, from), 16)));
    } else {
      from = at + 2;
      parts.push(ESCAPED.charAt(ESCAPE_LETTERS.indexOf(letter)));
    }
  }
  parts.push(text.slice(from));
  return parts.join("");
}

/** Text as a JSON string. */
export function quote(text: string): string {
  const parts: string[] = [];
  let from = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code < 0x20 || code === QUOTE || code === BACKSLASH) {
      parts.push(`${text.slice(from, at)}\\u${code.toString(16).padStart(4, "0")}`);
      from = at + 1;
    }
  }
  return `"${parts.join("")}${text.slice(from)}"`;
}
