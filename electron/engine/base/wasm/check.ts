import type { SandboxedProgram } from "../../../../shared/program.ts";
import { abiFaults } from "./abi.ts";
import { ModuleFault } from "./ceilings.ts";
import { parseModule, planBodies } from "./meter/module.ts";

const MAX_FAULTS = 20;
/** A fault can quote a name from the module, which may be of any length. */
const MAX_FAULT_LENGTH = 300;

function findFaults(module: Uint8Array, memoryPages: number, handlers: string[]): string[] {
  try {
    const parsed = parseModule(module, memoryPages);
    planBodies(parsed);
    return abiFaults(parsed, handlers);
  } catch (error) {
    if (error instanceof ModuleFault) {
      return [error.message];
    }
    throw error;
  }
}

/**
 * Why the sandbox would refuse a module, found without handing it to the engine. Only its types go
 * unchecked until it is loaded. `memory`, `init` and `shutdown` are required besides `exports`.
 */
export function checkModule(
  module: Uint8Array,
  { memoryPages }: Pick<SandboxedProgram, "memoryPages">,
  exports: string[],
): string[] {
  const faults = findFaults(module, memoryPages, exports);
  return faults.slice(0, MAX_FAULTS).map((fault) => fault.slice(0, MAX_FAULT_LENGTH));
}
