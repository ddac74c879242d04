/** What a module may import, and what it must export. */
import { type Import, KIND, type ParsedModule, unsupportedImport } from "./meter/module.ts";
import { signatureText } from "./meter/types.ts";

export const HOST_MODULE = "cortex";
export const WASI_MODULE = "wasi_snapshot_preview1";

/** Every module has them, and they need not set a result. */
export const LIFECYCLE_EXPORTS: string[] = ["init", "shutdown"];

const HANDLER_SIGNATURE = "() -> i32";

const IMPORT_SIGNATURES = new Map([
  [`${HOST_MODULE}.input_len`, "() -> i32"],
  [`${HOST_MODULE}.read_input`, "(i32, i32) -> i32"],
  [`${HOST_MODULE}.set_result`, "(i32, i32) -> i32"],
  [`${HOST_MODULE}.log`, "(i32, i32, i32) -> ()"],
  [`${WASI_MODULE}.fd_write`, "(i32, i32, i32, i32) -> i32"],
  [`${WASI_MODULE}.clock_res_get`, "(i32, i32) -> i32"],
  [`${WASI_MODULE}.clock_time_get`, "(i32, i64, i32) -> i32"],
  [`${WASI_MODULE}.proc_exit`, "(i32) -> ()"],
]);

function importFault({ module, name, signature }: Import): string | undefined {
  const expected = IMPORT_SIGNATURES.get(`${module}.${name}`);
  if (expected !== undefined) {
    const fits = signatureText(signature) === expected;
    return fits ? undefined : `Import must be ${expected}: ${module}.${name}`;
  }
  // Standard libraries import far more of WASI than they call. The rest answers with an errno.
  const returnsErrno = module === WASI_MODULE && signature.results.join() === "i32";
  return returnsErrno ? undefined : unsupportedImport(module, name);
}

export function handlerFault(
  { exports, functions }: ParsedModule,
  name: string,
): string | undefined {
  const exported = exports.get(name);
  if (exported === undefined) {
    return `Missing export: ${name}`;
  }
  const signature = exported.kind === KIND.function ? functions[exported.index] : undefined;
  const fits = signature !== undefined && signatureText(signature) === HANDLER_SIGNATURE;
  return fits ? undefined : `Export must be ${HANDLER_SIGNATURE}: ${name}`;
}

export function abiFaults(module: ParsedModule, handlers: string[]): string[] {
  const hasMemory = module.exports.get("memory")?.kind === KIND.memory;
  const required = new Set([...LIFECYCLE_EXPORTS, ...handlers]);
  const faults = [
    ...module.imports.map(importFault),
    hasMemory ? undefined : "Missing export: memory",
    ...[...required].map((name) => handlerFault(module, name)),
  ];
  return faults.filter((fault) => fault !== undefined);
}
