import { COMPILE_CAPS, ModuleFault, malformed, requireAtMost, unsupported } from "../ceilings.ts";
import { ByteReader } from "./reader.ts";
import { ByteWriter } from "./writer.ts";

const HEADER = Buffer.from("\0asm\x01\0\0\0");
const CUSTOM_SECTION = 0;

/** The sections of WebAssembly 2.0 with their ids, in the order that a module must have them. */
const SECTION_IDS = {
  type: 1,
  import: 2,
  function: 3,
  table: 4,
  memory: 5,
  global: 6,
  export: 7,
  start: 8,
  element: 9,
  dataCount: 12,
  code: 10,
  data: 11,
} as const;

type SectionName = keyof typeof SECTION_IDS;

const ORDER = Object.keys(SECTION_IDS) as SectionName[];

/** The content of each section. */
export type Sections = Partial<Record<SectionName, Uint8Array>>;

/** Custom sections are left out: they change no behaviour, and the engine need not parse them. */
export function splitSections(module: Uint8Array): Sections {
  requireAtMost(COMPILE_CAPS.moduleBytes, module.length, "bytes");
  if (!HEADER.equals(module.subarray(0, HEADER.length))) {
    throw new ModuleFault(
      "The file is not a binary WebAssembly module. Text (WAT) must be assembled first.",
    );
  }
  const reader = new ByteReader(module.subarray(HEADER.length));
  const sections: Sections = {};
  let lastPlace = -1;
  while (!reader.isAtEnd()) {
    const id = reader.byte();
    const content = reader.sized();
    if (id === CUSTOM_SECTION) {
      continue;
    }
    const place = ORDER.findIndex((name) => SECTION_IDS[name] === id);
    const name = ORDER[place];
    if (name === undefined) {
      throw unsupported(`a section with id ${id}`);
    }
    if (place <= lastPlace) {
      throw malformed(`its ${name} section is repeated or out of order`);
    }
    sections[name] = content;
    lastPlace = place;
  }
  return sections;
}

export function joinSections(sections: Sections): Uint8Array {
  const writer = new ByteWriter().bytes(HEADER);
  for (const name of ORDER) {
    const content = sections[name];
    if (content !== undefined) {
      writer.byte(SECTION_IDS[name]).sized(content);
    }
  }
  return writer.finish();
}

/** The entries of a section that is one list. An absent section has none. */
export function readEntries<Entry>(
  section: Uint8Array | undefined,
  readEntry: (reader: ByteReader) => Entry,
): Entry[] {
  if (section === undefined) {
    return [];
  }
  const reader = new ByteReader(section);
  const entries = reader.vector(readEntry);
  reader.requireEnd();
  return entries;
}

/** A section with more entries at its end, where they move no index that is in use. */
export function withEntries(section: Uint8Array | undefined, entries: Uint8Array[]): Uint8Array {
  const reader = new ByteReader(section ?? Uint8Array.of(0));
  const writer = new ByteWriter().unsigned(reader.unsigned() + entries.length);
  writer.bytes(reader.bytes.subarray(reader.position));
  for (const entry of entries) {
    writer.bytes(entry);
  }
  return writer.finish();
}
