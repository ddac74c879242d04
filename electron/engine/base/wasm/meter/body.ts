/**
 * Works out where a function must pay. A basic block is a run of instructions that control enters
 * only at the top. It pays for all of them there, so nothing runs that was not paid for.
 */
import { COMPILE_CAPS, requireAtMost } from "../ceilings.ts";
import { PRICES } from "../prices.ts";
import { type LengthUnit, OP, readInstruction } from "./opcodes.ts";
import { ByteReader } from "./reader.ts";
import { readBlockType, readValueType, type Signature, signatureAt } from "./types.ts";
import { Weight } from "./weight.ts";

/** `at` is the offset in the body of the instruction that the charge goes before. */
export type Charge = BlockCharge | { at: number; length: LengthUnit };

interface BlockCharge {
  at: number;
  price: number;
}

export interface Signatures {
  types: Signature[];
  /** By function index, so the imported ones come first. */
  functions: Signature[];
}

export interface BodyPlan {
  /** In the order of their offsets. */
  charges: Charge[];
  weight: number;
}

/**
 * A branch lands just after a `loop`, an `else` or an `end`. What follows the others may be skipped,
 * and should then cost nothing. A call comes back, so it ends no block.
 */
const ENDS_BASIC_BLOCK = new Set<number | undefined>([
  OP.loop,
  OP.else,
  OP.end,
  OP.if,
  OP.br,
  OP.brIf,
  OP.brTable,
  OP.return,
  OP.unreachable,
]);

function readLocalCount(reader: ByteReader): number {
  let locals = 0;
  reader.vector(() => {
    locals += reader.unsigned();
    readValueType(reader);
  });
  requireAtMost(COMPILE_CAPS.locals, locals, "locals in one function");
  return locals;
}

/** Reads the operands of a control instruction. */
function followControl(
  opcode: number | undefined,
  reader: ByteReader,
  { types, functions }: Signatures,
  weight: Weight,
): void {
  switch (opcode) {
    case OP.block:
    case OP.loop:
    case OP.if:
      weight.enterBlock(readBlockType(reader, types));
      break;
    case OP.else:
      weight.enterElse();
      break;
    case OP.end:
      weight.leaveBlock();
      break;
    case OP.br:
    case OP.brIf:
      reader.unsigned();
      weight.branch();
      break;
    case OP.brTable: {
      const targets = new Set(reader.vector(() => reader.unsigned()));
      const otherwise = reader.unsigned();
      weight.branch(targets.add(otherwise).size);
      break;
    }
    case OP.call:
      weight.call(signatureAt(functions, reader.unsigned()));
      break;
    case OP.callIndirect:
      weight.call(signatureAt(types, reader.unsigned()));
      reader.unsigned();
      break;
  }
}

/** Refuses a body that has an instruction outside the allow list, or is past a cap. */
export function planBody(body: Uint8Array, own: Signature, signatures: Signatures): BodyPlan {
  requireAtMost(COMPILE_CAPS.functionBytes, body.length, "bytes in one function");
  const reader = new ByteReader(body);
  const locals = readLocalCount(reader);
  const weight = new Weight(own, locals);
  let block: BlockCharge = { at: reader.position, price: locals * PRICES.local };
  const charges: Charge[] = [block];
  while (weight.isInFunction()) {
    const at = reader.position;
    const { opcode, price, growth, length, isControl } = readInstruction(reader);
    block.price += price;
    if (length !== undefined) {
      charges.push({ at, length });
    }
    // The slow instructions are compiled as calls to the engine's runtime.
    if (price >= PRICES.slowInstruction) {
      weight.branch();
    }
    weight.growStack(growth);
    if (isControl) {
      followControl(opcode, reader, signatures, weight);
    }
    if (ENDS_BASIC_BLOCK.has(opcode)) {
      block = { at: reader.position, price: 0 };
      charges.push(block);
    }
  }
  reader.requireEnd();
  const due = charges.filter((charge) => "length" in charge || charge.price > 0);
  return { charges: due, weight: weight.total };
}
