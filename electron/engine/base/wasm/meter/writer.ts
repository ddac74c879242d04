const MORE = 0x80;
const PAYLOAD = 0x7f;

/** Collects bytes in WebAssembly's binary format. */
export class ByteWriter {
  #buffer = new Uint8Array(64);
  #length = 0;

  bytes(bytes: ArrayLike<number>): this {
    this.#makeRoom(bytes.length);
    this.#buffer.set(bytes, this.#length);
    this.#length += bytes.length;
    return this;
  }

  byte(byte: number): this {
    this.#makeRoom(1);
    this.#buffer[this.#length] = byte;
    this.#length += 1;
    return this;
  }

  unsigned(value: number): this {
    return this.#leb128(value, 0x80);
  }

  /** For a value that is not negative, where the format reads a signed one. */
  signed(value: number): this {
    return this.#leb128(value, 0x40);
  }

  sized(bytes: ArrayLike<number>): this {
    return this.unsigned(bytes.length).bytes(bytes);
  }

  name(name: string): this {
    return this.sized(Buffer.from(name));
  }

  finish(): Uint8Array {
    return this.#buffer.subarray(0, this.#length);
  }

  #leb128(value: number, lastByteBelow: number): this {
    let rest = value;
    while (rest >= lastByteBelow) {
      this.byte((rest & PAYLOAD) | MORE);
      rest >>>= 7;
    }
    return this.byte(rest);
  }

  #makeRoom(more: number): void {
    if (this.#length + more > this.#buffer.length) {
      const larger = new Uint8Array(2 * (this.#length + more));
      larger.set(this.finish());
      this.#buffer = larger;
    }
  }
}
