import { count } from "../../../../shared/wording.ts";

/** Compiling burns no fuel and is outside the memory ceiling, so its input is bounded instead. */
export const COMPILE_CAPS = {
  moduleBytes: 16 * 1024 * 1024,
  sectionEntries: 100_000,
  /** The engine compiles a wrapper for each signature that is imported or exported. */
  types: 1000,
  functionBytes: 512 * 1024,
  parameters: 128,
  results: 16,
  locals: 5000,
  nesting: 2000,
  /** See `Weight`. */
  functionWeight: 4_000_000,
  moduleWeight: 32_000_000,
} as const;

/** Why a module may not run. */
export class ModuleFault extends Error {}

export function requireAtMost(most: number, amount: number, what: string): void {
  if (amount > most) {
    throw new ModuleFault(`The module is over the limit of ${count(most, what, what)}.`);
  }
}

export function unsupported(feature: string): ModuleFault {
  return new ModuleFault(
    `The module uses ${feature}. The sandbox runs WebAssembly 2.0, without later extensions.`,
  );
}

export function malformed(cause: string): ModuleFault {
  return new ModuleFault(`The module is not valid WebAssembly: ${cause}.`);
}
