/**
 * Rewrites a module so that it pays fuel for what it runs, and cannot grow past the ceilings.
 *
 * All that is added goes at the end of its index space. No instruction therefore needs renumbering,
 * and a module that was valid beforehand cannot name the fuel or the functions that charge it.
 */
import { malformed } from "../ceilings.ts";
import {
  CHARGING_TYPES,
  chargingFunctions,
  type FreeIndices,
  FUEL_GLOBAL,
  withCharges,
} from "./charging.ts";
import { KIND, type ParsedModule, parseModule, planBodies, RESERVED_PREFIX } from "./module.ts";
import { ByteReader } from "./reader.ts";
import { joinSections, withEntries } from "./sections.ts";
import { ByteWriter } from "./writer.ts";

/** A mutable i64 global. The host fills it before a call. Below zero, the call ran out. */
export const FUEL_EXPORT: string = `${RESERVED_PREFIX}fuel`;
/** The start function, if there was one. It would otherwise run before the host can give it fuel. */
export const START_EXPORT: string = `${RESERVED_PREFIX}start`;

export interface Metered {
  bytes: Uint8Array;
  original: ParsedModule;
}

function exportEntry(name: string, kind: number, index: number): Uint8Array {
  return new ByteWriter().name(name).byte(kind).unsigned(index).finish();
}

function addedExports({ sections: { start } }: ParsedModule, free: FreeIndices): Uint8Array[] {
  const entries = [exportEntry(FUEL_EXPORT, KIND.global, free.global)];
  if (start !== undefined) {
    entries.push(exportEntry(START_EXPORT, KIND.function, new ByteReader(start).unsigned()));
  }
  return entries;
}

function rewrite(module: ParsedModule): Uint8Array {
  const { sections, types, functions, globalCount } = module;
  const free = { type: types.length, function: functions.length, global: globalCount };
  const added = chargingFunctions(free);
  const addedTypeIndices = added.map(({ type }) => new ByteWriter().unsigned(type).finish());

  const code = new ByteWriter().unsigned(module.bodies.length + added.length);
  planBodies(module, (body, charges) => code.sized(withCharges(body, charges, free)));
  for (const { body } of added) {
    code.sized(body);
  }

  return joinSections({
    ...sections,
    type: withEntries(sections.type, CHARGING_TYPES),
    function: withEntries(sections.function, addedTypeIndices),
    table: withEntries(undefined, module.tables),
    memory: withEntries(undefined, module.memories),
    global: withEntries(sections.global, [FUEL_GLOBAL]),
    export: withEntries(sections.export, addedExports(module, free)),
    start: undefined,
    code: code.finish(),
  });
}

/** Throws a `ModuleFault` for a module that may not run. */
export function meter(module: Uint8Array, memoryPages: number): Metered {
  // First, so that the engine never sees what is past a cap.
  const original = parseModule(module, memoryPages);
  const bytes = rewrite(original);
  // Code that names an index past its own would be invalid here, and reach the fuel in the rewrite.
  if (!WebAssembly.validate(module)) {
    throw malformed("it does not pass validation");
  }
  if (!WebAssembly.validate(bytes)) {
    throw new Error("Metering made a valid module invalid.");
  }
  return { bytes, original };
}
