import { CEILINGS } from "../../../../../shared/program.ts";
import { FUEL_EXPORT } from "../../../base/wasm/meter/meter.ts";
import { PRICES } from "../../../base/wasm/prices.ts";

/** Why a call did not finish, in words for the user. */
export class CallFault extends Error {}

const OUT_OF_FUEL = "ran out of fuel: a call may use 10,000,000";

/** The fuel and memory of one instance, which is all of it that host functions touch. */
export class Machine {
  readonly #exports: Record<string, unknown>;
  readonly #fuel: WebAssembly.Global;
  readonly #memory: WebAssembly.Memory;

  constructor({ exports }: WebAssembly.Instance) {
    this.#exports = exports;
    this.#fuel = exports[FUEL_EXPORT] as WebAssembly.Global;
    this.#memory = exports.memory as WebAssembly.Memory;
  }

  /** Calls an export with a full tank. `subject` is how a fault names it. */
  run(name: string, subject: string): unknown {
    this.#fuel.value = BigInt(CEILINGS.fuelPerCall);
    try {
      return (this.#exports[name] as () => unknown)();
    } catch (error) {
      throw new CallFault(`${subject} ${this.#explain(error)}.`);
    }
  }

  /** Ends the running call. Without fuel it could not go on even if it caught the error. */
  halt(reason: string): never {
    this.#fuel.value = -1n;
    throw new CallFault(reason);
  }

  pay(price: number): void {
    this.#fuel.value -= BigInt(price);
    if (this.#fuel.value < 0n) {
      this.halt(OUT_OF_FUEL);
    }
  }

  /** A view of the module's memory, paid for by its length. Undefined if it is out of bounds. */
  view(pointer: number, length: number): Buffer | undefined {
    // An i32 arrives signed, but addresses and lengths are unsigned.
    const start = pointer >>> 0;
    const size = length >>> 0;
    const { buffer } = this.#memory;
    if (start + size > buffer.byteLength) {
      return undefined;
    }
    this.pay(size * PRICES.hostByte);
    return Buffer.from(buffer, start, size);
  }

  #explain(error: unknown): string {
    if (error instanceof CallFault) {
      return error.message;
    }
    if (this.#fuel.value < 0n) {
      return OUT_OF_FUEL;
    }
    if (error instanceof RangeError) {
      return "ran out of stack";
    }
    if (error instanceof WebAssembly.RuntimeError) {
      return `trapped: ${error.message}`;
    }
    throw error;
  }
}
