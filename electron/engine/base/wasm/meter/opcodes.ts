/**
 * Every instruction that a module may use: WebAssembly 2.0, with SIMD. What the engine accepts
 * grows with each release, so whatever is not listed here is refused.
 */
import { unsupported } from "../ceilings.ts";
import { PRICES } from "../prices.ts";
import type { ByteReader } from "./reader.ts";
import { hex, readValueType } from "./types.ts";

/** The opcodes that are also needed by name. */
export const OP = {
  unreachable: 0x00,
  block: 0x02,
  loop: 0x03,
  if: 0x04,
  else: 0x05,
  end: 0x0b,
  br: 0x0c,
  brIf: 0x0d,
  brTable: 0x0e,
  return: 0x0f,
  call: 0x10,
  callIndirect: 0x11,
  localGet: 0x20,
  globalGet: 0x23,
  globalSet: 0x24,
  i32Const: 0x41,
  i64Const: 0x42,
  i64LessThan: 0x53,
  i32DivideUnsigned: 0x6e,
  i64Subtract: 0x7d,
  i64Multiply: 0x7e,
  i64FromUnsigned: 0xad,
} as const;

const BULK_PREFIX = 0xfc;
const SIMD_PREFIX = 0xfd;
/** With this bit, the alignment of a load or store is followed by the index of a memory. */
const NAMES_A_MEMORY = 0x40;

/** Each reads past one operand that is written in the code itself. */
type Immediate = (reader: ByteReader) => unknown;

const index: Immediate = (reader) => reader.unsigned();
const integer: Immediate = (reader) => reader.signed();
const lane: Immediate = (reader) => reader.byte();
const valueTypes: Immediate = (reader) => reader.vector(readValueType);

function bytes(length: number): Immediate {
  return (reader) => reader.take(length);
}

function address(reader: ByteReader): void {
  if (reader.unsigned() >= NAMES_A_MEMORY) {
    throw unsupported("several memories");
  }
  reader.unsigned();
}

export type LengthUnit = "bytes" | "elements";

export interface Instruction {
  /** Set for an instruction that has no prefix. */
  opcode?: number;
  /** How much the operand stack grows. It may be too high, but never too low. */
  growth: number;
  immediates: Immediate[];
  price: number;
  /** Set when the operand on top of the stack is a length, to be paid for as well. */
  length?: LengthUnit;
  /** The operands of such an instruction say where control goes, and are read by body.ts. */
  isControl?: boolean;
}

type Row = [first: number, last: number, instruction: Partial<Instruction>];

const FREE = 0;
const SLOW = PRICES.slowInstruction;

const PLAIN: Row[] = [
  [0x00, 0x00, { isControl: true }], // unreachable
  [0x01, 0x01, { price: FREE }], // nop
  [0x02, 0x02, { isControl: true, price: FREE }], // block
  // Not free like a block: the engine checks for interrupts at the top of every loop.
  [0x03, 0x03, { isControl: true }], // loop
  [0x04, 0x04, { isControl: true, growth: -1 }], // if
  [0x05, 0x05, { isControl: true, price: FREE }], // else
  [0x0b, 0x0b, { isControl: true, price: FREE }], // end
  [0x0c, 0x0c, { isControl: true }], // br
  [0x0d, 0x0e, { isControl: true, growth: -1 }], // br_if, br_table
  [0x0f, 0x10, { isControl: true }], // return, call
  [0x11, 0x11, { isControl: true, growth: -1 }], // call_indirect
  [0x1a, 0x1a, { growth: -1, price: FREE }], // drop
  [0x1b, 0x1b, { growth: -2 }], // select
  [0x1c, 0x1c, { growth: -2, immediates: [valueTypes] }], // select with a type
  [0x20, 0x20, { growth: 1, immediates: [index] }], // local.get
  [0x21, 0x21, { growth: -1, immediates: [index] }], // local.set
  [0x22, 0x22, { immediates: [index] }], // local.tee
  [0x23, 0x23, { growth: 1, immediates: [index] }], // global.get
  [0x24, 0x24, { growth: -1, immediates: [index] }], // global.set
  [0x25, 0x25, { immediates: [index], price: SLOW }], // table.get
  [0x26, 0x26, { growth: -2, immediates: [index], price: SLOW }], // table.set
  [0x28, 0x35, { immediates: [address] }], // loads
  [0x36, 0x3e, { growth: -2, immediates: [address] }], // stores
  [0x3f, 0x3f, { growth: 1, immediates: [index] }], // memory.size
  [0x40, 0x40, { immediates: [index], price: PRICES.growth }], // memory.grow
  [0x41, 0x42, { growth: 1, immediates: [integer] }], // i32.const, i64.const
  [0x43, 0x43, { growth: 1, immediates: [bytes(4)] }], // f32.const
  [0x44, 0x44, { growth: 1, immediates: [bytes(8)] }], // f64.const
  [0x45, 0x45, {}], // i32.eqz
  [0x46, 0x4f, { growth: -1 }], // i32 comparisons
  [0x50, 0x50, {}], // i64.eqz
  [0x51, 0x66, { growth: -1 }], // i64, f32 and f64 comparisons
  [0x67, 0x69, {}], // i32, one operand
  [0x6a, 0x78, { growth: -1 }], // i32, two operands
  [0x79, 0x7b, {}], // i64, one operand
  [0x7c, 0x8a, { growth: -1 }], // i64, two operands
  [0x8b, 0x91, {}], // f32, one operand
  [0x92, 0x98, { growth: -1 }], // f32, two operands
  [0x99, 0x9f, {}], // f64, one operand
  [0xa0, 0xa6, { growth: -1 }], // f64, two operands
  [0xa7, 0xc4, {}], // conversions and sign extensions
  [0xd0, 0xd0, { growth: 1, immediates: [readValueType] }], // ref.null
  [0xd1, 0xd1, {}], // ref.is_null
  [0xd2, 0xd2, { growth: 1, immediates: [index], price: SLOW }], // ref.func
];

const ON_MEMORY = { growth: -3, price: SLOW, length: "bytes" } as const;
const ON_TABLE = { growth: -3, price: SLOW, length: "elements" } as const;

const BULK: Row[] = [
  [0, 7, {}], // saturating conversions
  [8, 8, { ...ON_MEMORY, immediates: [index, index] }], // memory.init
  [9, 9, { immediates: [index] }], // data.drop
  [10, 10, { ...ON_MEMORY, immediates: [index, index] }], // memory.copy
  [11, 11, { ...ON_MEMORY, immediates: [index] }], // memory.fill
  [12, 12, { ...ON_TABLE, immediates: [index, index] }], // table.init
  [13, 13, { immediates: [index] }], // elem.drop
  [14, 14, { ...ON_TABLE, immediates: [index, index] }], // table.copy
  // Not by length: a table can grow only to its ceiling, and a request past that must give -1.
  [15, 15, { growth: -1, immediates: [index], price: PRICES.growth }], // table.grow
  [16, 16, { growth: 1, immediates: [index] }], // table.size
  [17, 17, { ...ON_TABLE, immediates: [index] }], // table.fill
];

const SIMD: Row[] = [
  [0, 10, { immediates: [address] }], // loads
  [11, 11, { growth: -2, immediates: [address] }], // v128.store
  [12, 12, { growth: 1, immediates: [bytes(16)] }], // v128.const
  [13, 13, { growth: -1, immediates: [bytes(16)] }], // i8x16.shuffle
  [14, 20, {}], // swizzle and splats
  [21, 34, { immediates: [lane] }], // extracting and replacing a lane
  [35, 83, {}], // comparisons and bitwise operations
  [84, 91, { growth: -1, immediates: [address, lane] }], // loading and storing a lane
  [92, 93, { immediates: [address] }], // loads that fill up with zeros
  [94, 255, {}], // arithmetic and conversions
];

/** Gaps in the last row, which a later extension could give to anything. */
const UNASSIGNED_SIMD = [
  154, 162, 165, 166, 175, 176, 178, 179, 180, 187, 194, 197, 198, 207, 208, 210, 211, 212, 226,
  238,
];

function tableOf(rows: Row[], gaps: number[] = []): Map<number, Instruction> {
  const table = new Map<number, Instruction>();
  for (const [first, last, particulars] of rows) {
    for (let code = first; code <= last; code += 1) {
      const opcode = rows === PLAIN ? code : undefined;
      table.set(code, {
        opcode,
        growth: 0,
        immediates: [],
        price: PRICES.instruction,
        ...particulars,
      });
    }
  }
  for (const code of gaps) {
    table.delete(code);
  }
  return table;
}

const UNPREFIXED = tableOf(PLAIN);
const PREFIXED = new Map([
  [BULK_PREFIX, tableOf(BULK)],
  [SIMD_PREFIX, tableOf(SIMD, UNASSIGNED_SIMD)],
]);

/** Reads one instruction, all but the operands of a control instruction. */
export function readInstruction(reader: ByteReader): Instruction {
  const first = reader.byte();
  const prefixed = PREFIXED.get(first);
  const code = prefixed === undefined ? first : reader.unsigned();
  const instruction = (prefixed ?? UNPREFIXED).get(code);
  if (instruction === undefined) {
    const prefix = prefixed === undefined ? "" : `${hex(first)} `;
    throw unsupported(`the instruction ${prefix}${hex(code)}`);
  }
  for (const readImmediate of instruction.immediates) {
    readImmediate(reader);
  }
  return instruction;
}
