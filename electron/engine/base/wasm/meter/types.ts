import { COMPILE_CAPS, malformed, requireAtMost, unsupported } from "../ceilings.ts";
import type { ByteReader } from "./reader.ts";

export const TYPE = { i32: 0x7f, i64: 0x7e, function: 0x60, emptyBlock: 0x40 } as const;

/** The types that are allowed. Those of garbage collection allocate outside the memory ceiling. */
const VALUE_TYPES = new Map<number, string>([
  [TYPE.i32, "i32"],
  [TYPE.i64, "i64"],
  [0x7d, "f32"],
  [0x7c, "f64"],
  [0x7b, "v128"],
  [0x70, "funcref"],
  [0x6f, "externref"],
]);

export interface Signature {
  parameters: string[];
  results: string[];
}

/** Such as `(i32, i32) -> i32`. */
export function signatureText({ parameters, results }: Signature): string {
  return `(${parameters.join(", ")}) -> ${results.join(", ") || "()"}`;
}

export function hex(code: number): string {
  return `0x${code.toString(16).padStart(2, "0")}`;
}

export function readValueType(reader: ByteReader): string {
  const code = reader.byte();
  const name = VALUE_TYPES.get(code);
  if (name === undefined) {
    throw unsupported(`the type ${hex(code)}`);
  }
  return name;
}

export function readSignature(reader: ByteReader): Signature {
  if (reader.byte() !== TYPE.function) {
    throw unsupported("garbage-collected types");
  }
  const parameters = reader.vector(readValueType);
  const results = reader.vector(readValueType);
  requireAtMost(COMPILE_CAPS.parameters, parameters.length, "parameters in one function");
  requireAtMost(COMPILE_CAPS.results, results.length, "results in one function");
  return { parameters, results };
}

export function signatureAt(signatures: Signature[], index: number): Signature {
  const signature = signatures[index];
  if (signature === undefined) {
    throw malformed("it names a type or function that it does not have");
  }
  return signature;
}

/** A block's type is nothing, one value type, or the index of a signature. */
export function readBlockType(reader: ByteReader, types: Signature[]): Signature {
  const first = reader.peek();
  if (first === TYPE.emptyBlock) {
    reader.byte();
    return { parameters: [], results: [] };
  }
  // As one byte of a signed number, each value type is negative.
  if (first > TYPE.emptyBlock && first < 0x80) {
    return { parameters: [], results: [readValueType(reader)] };
  }
  return signatureAt(types, reader.signed());
}
