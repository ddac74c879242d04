/** Memories and tables: how large they start, and how large they may grow. */

import { CEILINGS } from "../../../../../shared/program.ts";
import { requireAtMost, unsupported } from "../ceilings.ts";
import type { ByteReader } from "./reader.ts";
import { readEntries } from "./sections.ts";
import { readValueType } from "./types.ts";
import { ByteWriter } from "./writer.ts";

const NO_MAXIMUM = 0;
const HAS_MAXIMUM = 1;

/** Gives the limits back with a maximum, so that the engine itself refuses to grow past it. */
function clampLimits(reader: ByteReader, ceiling: number, unit: string): Uint8Array {
  const flags = reader.byte();
  if (flags !== NO_MAXIMUM && flags !== HAS_MAXIMUM) {
    throw unsupported("a memory or table that is shared or has 64-bit addresses");
  }
  const initial = reader.unsigned();
  requireAtMost(ceiling, initial, unit);
  const maximum = flags === HAS_MAXIMUM ? Math.min(reader.unsigned(), ceiling) : ceiling;
  return new ByteWriter().byte(HAS_MAXIMUM).unsigned(initial).unsigned(maximum).finish();
}

export function clampMemories(section: Uint8Array | undefined, pages: number): Uint8Array[] {
  const ceiling = Math.min(pages, CEILINGS.memoryPages);
  const memories = readEntries(section, (reader) =>
    clampLimits(reader, ceiling, "pages of memory"),
  );
  requireAtMost(CEILINGS.memories, memories.length, "memory");
  return memories;
}

export function clampTables(section: Uint8Array | undefined): Uint8Array[] {
  const tables = readEntries(section, (reader) => {
    const elementType = reader.peek();
    readValueType(reader);
    const limits = clampLimits(reader, CEILINGS.tableElements, "elements in one table");
    return Uint8Array.of(elementType, ...limits);
  });
  requireAtMost(CEILINGS.tables, tables.length, "tables");
  return tables;
}
