import type { WasiCapability } from "../../../../../shared/program.ts";
import {
  abiFaults,
  HOST_MODULE,
  handlerFault,
  LIFECYCLE_EXPORTS,
  WASI_MODULE,
} from "../../../base/wasm/abi.ts";
import { ModuleFault } from "../../../base/wasm/ceilings.ts";
import { meter, START_EXPORT } from "../../../base/wasm/meter/meter.ts";
import type { ParsedModule } from "../../../base/wasm/meter/module.ts";
import { PRICES } from "../../../base/wasm/prices.ts";
import type { GuestLog, GuestRequest } from "../../programs/guest.ts";
import { Call, type HostFunction } from "./call.ts";
import { HOST_FUNCTIONS } from "./host-functions.ts";
import { CallFault, Machine } from "./machine.ts";
import { notCapable, wasiFunctions } from "./wasi.ts";

export interface SandboxLoad {
  /** In base64. */
  module: string;
  memoryPages: number;
  wasi: WasiCapability[];
}

/** A metered module, instantiated and started. After it has thrown, it must not be called again. */
export class SandboxedInstance {
  readonly #module: ParsedModule;
  readonly #machine: Machine;
  readonly #log: GuestLog;
  #call: Call;

  constructor({ module, memoryPages, wasi }: SandboxLoad, log: GuestLog) {
    const { bytes, original } = meter(Buffer.from(module, "base64"), memoryPages);
    const [fault] = abiFaults(original, []);
    if (fault !== undefined) {
      throw new ModuleFault(fault);
    }
    this.#module = original;
    this.#log = log;
    this.#machine = new Machine(instantiate(bytes, this.#imports(wasi)));
    this.#call = new Call(this.#machine, Buffer.alloc(0), log);
    if (original.sections.start !== undefined) {
      this.#run(START_EXPORT, "The start function");
    }
  }

  /** Returns the result that the export set. */
  call({ method, handler, input = null, context }: GuestRequest): unknown {
    const fault = handlerFault(this.#module, handler);
    if (fault !== undefined) {
      throw new CallFault(fault);
    }
    const request = Buffer.from(JSON.stringify({ protocol: 1, input, context }));
    this.#call = new Call(this.#machine, request, this.#log);
    const status = this.#run(handler, `Export ${handler}`);
    if (status !== 0) {
      throw new CallFault(`Export ${handler} failed with status ${status}`);
    }
    if (this.#call.result === undefined && !LIFECYCLE_EXPORTS.includes(method)) {
      throw new CallFault("WASM operation did not set a protocol-1 result");
    }
    return this.#call.result ?? {};
  }

  #run(name: string, subject: string): unknown {
    try {
      return this.#machine.run(name, subject);
    } finally {
      this.#call.endAllLines();
    }
  }

  #imports(declared: WasiCapability[]): WebAssembly.Imports {
    const wasi = wasiFunctions(declared);
    for (const { module, name } of this.#module.imports) {
      if (module === WASI_MODULE && !wasi.has(name)) {
        wasi.set(name, notCapable);
      }
    }
    return { [HOST_MODULE]: this.#charged(HOST_FUNCTIONS), [WASI_MODULE]: this.#charged(wasi) };
  }

  #charged(functions: Map<string, HostFunction>): Record<string, unknown> {
    // With no prototype, a name such as `__proto__` is a name like any other.
    const charged: Record<string, unknown> = Object.create(null);
    for (const [name, hostFunction] of functions) {
      charged[name] = (...args: number[]): number | undefined => {
        this.#machine.pay(PRICES.hostCall);
        return hostFunction(this.#call, ...args);
      };
    }
    return charged;
  }
}

function instantiate(bytes: Uint8Array, imports: WebAssembly.Imports): WebAssembly.Instance {
  try {
    return new WebAssembly.Instance(new WebAssembly.Module(bytes), imports);
  } catch (error) {
    // Such as a data segment that lies outside the memory.
    if (error instanceof WebAssembly.RuntimeError) {
      throw new ModuleFault(`The module could not be set up: ${error.message}.`);
    }
    throw error;
  }
}
