import { constants } from "node:os";

export const LOAD = 0x20;
export const IF_EQUAL = 0x15;
export const IF_ABOVE = 0x25;
export const IF_AT_LEAST = 0x35;
export const IF_ANY_BIT = 0x45;
export const RETURN = 0x06;

export const CALL = 0;
export const ARCHITECTURE = 4;
export const ALLOW = 0x7fff0000;

/** After a test, so many steps are skipped if it holds, and so many if it does not. */
export type Step = [code: number, value: number, ifTrue?: number, ifFalse?: number];

/** Where the low half of an argument is loaded from. */
export function argument(index: number): number {
  return 16 + 8 * index;
}

/** With no error, the call is skipped and seems to have worked. */
export function failWith(error: "EACCES" | "ENOSYS" | undefined): number {
  return 0x50000 + (error === undefined ? 0 : constants.errno[error]);
}

export function assemble(steps: Step[]): Buffer {
  const program = Buffer.alloc(steps.length * 8);
  for (const [index, [code, value, ifTrue = 0, ifFalse = 0]] of steps.entries()) {
    program.writeUInt16LE(code, index * 8);
    program.set([ifTrue, ifFalse], index * 8 + 2);
    program.writeUInt32LE(value, index * 8 + 4);
  }
  return program;
}
