/**
 * The code that metering adds: three small functions, and calls to them. A call is shorter than
 * the same test written out in every block, and gives the compiler no further branch to track.
 */
import { PRICES } from "../prices.ts";
import type { Charge } from "./body.ts";
import { OP } from "./opcodes.ts";
import { TYPE } from "./types.ts";
import { ByteWriter } from "./writer.ts";

/** The first free index of each kind, which is where the additions go. */
export interface FreeIndices {
  type: number;
  function: number;
  global: number;
}

const NO_LOCALS = 0;
const MUTABLE = 1;

/** The added functions, counted from the first free index. */
const FUNCTIONS = { pay: 0, bytes: 1, elements: 2 } as const;

/** `(global $fuel (mut i64) (i64.const 0))`: until the host fills it, nothing can run. */
export const FUEL_GLOBAL: Uint8Array = Uint8Array.of(TYPE.i64, MUTABLE, OP.i64Const, 0, OP.end);

/** `(i64) -> ()` and `(i32) -> i32`. */
export const CHARGING_TYPES: Uint8Array[] = [
  Uint8Array.of(TYPE.function, 1, TYPE.i64, 0),
  Uint8Array.of(TYPE.function, 1, TYPE.i32, 1, TYPE.i32),
];

/** Takes a price from the fuel, and traps if that leaves less than none. */
function payBody({ global: fuel }: FreeIndices): Uint8Array {
  const code = new ByteWriter().byte(NO_LOCALS);
  code.byte(OP.globalGet).unsigned(fuel);
  code.bytes([OP.localGet, 0, OP.i64Subtract]);
  code.byte(OP.globalSet).unsigned(fuel);
  code.byte(OP.globalGet).unsigned(fuel);
  code.bytes([OP.i64Const, 0, OP.i64LessThan]);
  code.bytes([OP.if, TYPE.emptyBlock, OP.unreachable, OP.end]);
  return code.byte(OP.end).finish();
}

/** Pays `length / per * price` and returns the length, so that the stack is as it was. */
function payForLengthBody(free: FreeIndices, price: number, per: number): Uint8Array {
  const code = new ByteWriter().byte(NO_LOCALS);
  code.bytes([OP.localGet, 0]);
  code.byte(OP.i32Const).signed(per).byte(OP.i32DivideUnsigned);
  // Unsigned, or a length with its top bit set would be a refund.
  code.byte(OP.i64FromUnsigned);
  code.byte(OP.i64Const).signed(price).byte(OP.i64Multiply);
  code.byte(OP.call).unsigned(free.function + FUNCTIONS.pay);
  return code.bytes([OP.localGet, 0, OP.end]).finish();
}

/** In the order of `FUNCTIONS`. */
export function chargingFunctions(free: FreeIndices): { type: number; body: Uint8Array }[] {
  return [
    { type: free.type, body: payBody(free) },
    { type: free.type + 1, body: payForLengthBody(free, 1, PRICES.bulkBytesPerFuel) },
    { type: free.type + 1, body: payForLengthBody(free, PRICES.tableElement, 1) },
  ];
}

export function withCharges(body: Uint8Array, charges: Charge[], free: FreeIndices): Uint8Array {
  const code = new ByteWriter();
  let copied = 0;
  for (const charge of charges) {
    code.bytes(body.subarray(copied, charge.at));
    copied = charge.at;
    if ("length" in charge) {
      code.byte(OP.call).unsigned(free.function + FUNCTIONS[charge.length]);
    } else {
      code.byte(OP.i64Const).signed(charge.price);
      code.byte(OP.call).unsigned(free.function + FUNCTIONS.pay);
    }
  }
  return code.bytes(body.subarray(copied)).finish();
}
