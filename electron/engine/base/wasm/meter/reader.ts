import { COMPILE_CAPS, malformed, requireAtMost } from "../ceilings.ts";

const MORE = 0x80;
const SIGN = 0x40;
const PAYLOAD = 0x7f;

/** A cursor over bytes in WebAssembly's binary format. It never reads past their end. */
export class ByteReader {
  readonly bytes: Uint8Array;
  position = 0;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }

  isAtEnd(): boolean {
    return this.position >= this.bytes.length;
  }

  peek(): number {
    const byte = this.bytes[this.position];
    if (byte === undefined) {
      throw malformed("it ends too soon");
    }
    return byte;
  }

  byte(): number {
    const byte = this.peek();
    this.position += 1;
    return byte;
  }

  take(length: number): Uint8Array {
    if (length > this.bytes.length - this.position) {
      throw malformed("it ends too soon");
    }
    this.position += length;
    return this.bytes.subarray(this.position - length, this.position);
  }

  /** An unsigned LEB128 number of 32 bits. */
  unsigned(): number {
    return this.#leb128(5, false);
  }

  /** A signed LEB128 number of up to 64 bits. It is exact up to 53. */
  signed(): number {
    return this.#leb128(10, true);
  }

  /** Bytes that follow their own length. */
  sized(): Uint8Array {
    return this.take(this.unsigned());
  }

  name(): string {
    return Buffer.from(this.sized()).toString();
  }

  /** Items that follow their own count. */
  vector<Item>(readItem: (reader: ByteReader) => Item): Item[] {
    const length = this.unsigned();
    requireAtMost(COMPILE_CAPS.sectionEntries, length, "entries in one list");
    const items: Item[] = [];
    while (items.length < length) {
      items.push(readItem(this));
    }
    return items;
  }

  requireEnd(): void {
    if (!this.isAtEnd()) {
      throw malformed("a section or function has bytes left over");
    }
  }

  #leb128(mostBytes: number, isSigned: boolean): number {
    let value = 0;
    let scale = 1;
    for (let index = 0; index < mostBytes; index += 1) {
      const byte = this.byte();
      value += (byte & PAYLOAD) * scale;
      scale *= 128;
      if ((byte & MORE) === 0) {
        return isSigned && (byte & SIGN) !== 0 ? value - scale : value;
      }
    }
    throw malformed("a number is too long");
  }
}
