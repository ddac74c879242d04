import { COMPILE_CAPS, ModuleFault, malformed, requireAtMost } from "../ceilings.ts";
import { type Charge, planBody, type Signatures } from "./body.ts";
import { checkSegments, countGlobals } from "./initializers.ts";
import type { ByteReader } from "./reader.ts";
import { readEntries, type Sections, splitSections } from "./sections.ts";
import { clampMemories, clampTables } from "./storage.ts";
import { readSignature, type Signature, signatureAt } from "./types.ts";

/** What an import or export is. */
export const KIND = { function: 0, memory: 2, global: 3 } as const;

/** The exports that metering adds have names that begin so. */
export const RESERVED_PREFIX = "plugseal:";

export interface Import {
  module: string;
  name: string;
  signature: Signature;
}

interface Export {
  kind: number;
  index: number;
}

/** A module that keeps to the allow list, the ceilings and the caps. It may still be ill-typed. */
export interface ParsedModule extends Signatures {
  sections: Sections;
  imports: Import[];
  exports: Map<string, Export>;
  globalCount: number;
  /** Section entries, with their maxima clamped. */
  memories: Uint8Array[];
  tables: Uint8Array[];
  bodies: Uint8Array[];
}

export function unsupportedImport(module: string, name: string): string {
  return `${module}.${name}: Unsupported host import; use protocol-1 input/results`;
}

/** Only functions: an imported memory, table or global would be outside the ceilings. */
function readImport(reader: ByteReader, types: Signature[]): Import {
  const module = reader.name();
  const name = reader.name();
  if (reader.byte() !== KIND.function) {
    throw new ModuleFault(unsupportedImport(module, name));
  }
  return { module, name, signature: signatureAt(types, reader.unsigned()) };
}

function readExport(reader: ByteReader): [string, Export] {
  const name = reader.name();
  if (name.startsWith(RESERVED_PREFIX)) {
    throw new ModuleFault(`The names of exports may not begin with "${RESERVED_PREFIX}".`);
  }
  return [name, { kind: reader.byte(), index: reader.unsigned() }];
}

/** Reads all but the instructions of functions, which are left to `planBodies`. */
export function parseModule(bytes: Uint8Array, memoryPages: number): ParsedModule {
  const sections = splitSections(bytes);
  const types = readEntries(sections.type, readSignature);
  requireAtMost(COMPILE_CAPS.types, types.length, "types");
  const imports = readEntries(sections.import, (reader) => readImport(reader, types));
  const own = readEntries(sections.function, (reader) => signatureAt(types, reader.unsigned()));
  const bodies = readEntries(sections.code, (reader) => reader.sized());
  if (bodies.length !== own.length) {
    throw malformed("its functions and their bodies differ in number");
  }
  checkSegments(sections);
  return {
    sections,
    types,
    imports,
    functions: [...imports.map(({ signature }) => signature), ...own],
    exports: new Map(readEntries(sections.export, readExport)),
    globalCount: countGlobals(sections),
    memories: clampMemories(sections.memory, memoryPages),
    tables: clampTables(sections.table),
    bodies,
  };
}

/** Hands over one body at a time, since the charges of all would take far more room than the code. */
export function planBodies(
  module: ParsedModule,
  onBody?: (body: Uint8Array, charges: Charge[]) => void,
): void {
  let totalWeight = 0;
  for (const [index, body] of module.bodies.entries()) {
    const signature = signatureAt(module.functions, module.imports.length + index);
    const { charges, weight } = planBody(body, signature, module);
    totalWeight += weight;
    requireAtMost(COMPILE_CAPS.moduleWeight, totalWeight, "units of weight");
    onBody?.(body, charges);
  }
}
