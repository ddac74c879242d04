/** The part of the WebAssembly API that the sandbox uses. TypeScript has it only with the DOM's. */
declare namespace WebAssembly {
  type Imports = Record<string, Record<string, unknown>>;

  class Module {
    constructor(bytes: Uint8Array);
  }

  class Instance {
    constructor(module: Module, imports?: Imports);
    readonly exports: Record<string, unknown>;
  }

  class Memory {
    readonly buffer: ArrayBuffer;
  }

  class Global {
    value: bigint;
  }

  class RuntimeError extends Error {}

  function validate(bytes: Uint8Array): boolean;
}
