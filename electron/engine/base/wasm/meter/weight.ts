import { COMPILE_CAPS, requireAtMost } from "../ceilings.ts";
import type { Signature } from "./types.ts";

interface Block {
  /** The height of the operand stack beneath it. */
  floor: number;
  signature: Signature;
}

/**
 * Estimates what a function costs to compile. At each branch and call the compiler records where
 * every local and every operand is, so a few kilobytes with many of both can take gigabytes. The
 * weight is the number of such records.
 */
export class Weight {
  total = 0;
  readonly #locals: number;
  readonly #blocks: Block[];
  #height = 0;

  constructor(signature: Signature, declaredLocals: number) {
    this.#locals = signature.parameters.length + declaredLocals;
    this.#blocks = [{ floor: 0, signature }];
    // Entering it sets up every local.
    this.branch();
  }

  /** False once the function's own `end` has been passed. */
  isInFunction(): boolean {
    return this.#blocks.length > 0;
  }

  growStack(growth: number): void {
    // Code that cannot be reached may take operands that are not there.
    this.#height = Math.max(0, this.#height + growth);
  }

  branch(targets = 1): void {
    this.total += targets * (this.#locals + this.#height);
    requireAtMost(COMPILE_CAPS.functionWeight, this.total, "units of weight in one function");
  }

  call({ parameters, results }: Signature): void {
    this.branch();
    this.growStack(results.length - parameters.length);
  }

  enterBlock(signature: Signature): void {
    requireAtMost(COMPILE_CAPS.nesting, this.#blocks.length, "nested blocks");
    this.branch();
    this.#blocks.push({ floor: this.#height - signature.parameters.length, signature });
  }

  enterElse(): void {
    this.#returnTo(this.#blocks.at(-1), "parameters");
  }

  leaveBlock(): void {
    this.#returnTo(this.#blocks.pop(), "results");
  }

  #returnTo(block: Block | undefined, operands: keyof Signature): void {
    if (block !== undefined) {
      this.#height = Math.max(0, block.floor + block.signature[operands].length);
    }
  }
}
