/**
 * Globals, element segments and data segments. Their expressions are evaluated before any fuel can
 * be charged, so they too are held to the allow list, and may not branch or call.
 */
import { COMPILE_CAPS, malformed, requireAtMost } from "../ceilings.ts";
import { OP, readInstruction } from "./opcodes.ts";
import type { ByteReader } from "./reader.ts";
import { readEntries, type Sections } from "./sections.ts";
import { readValueType } from "./types.ts";

// The bits that say which form a segment has.
const IS_NOT_ACTIVE = 1;
const NAMES_ITS_TARGET = 2;
const HOLDS_EXPRESSIONS = 4;

const LAST_DATA_FORM = 2;
const LAST_ELEMENT_FORM = 7;

function readConstant(reader: ByteReader): void {
  while (reader.peek() !== OP.end) {
    if (readInstruction(reader).isControl) {
      throw malformed("an initial value is not constant");
    }
  }
  reader.byte();
}

function readGlobal(reader: ByteReader): void {
  readValueType(reader);
  if (reader.byte() > 1) {
    throw malformed("a global is neither constant nor mutable");
  }
  readConstant(reader);
}

/** Reads a segment's form and, if it is active, where it goes. */
function readSegmentHead(reader: ByteReader, lastForm: number): number {
  const form = reader.unsigned();
  if (form > lastForm) {
    throw malformed("a segment has an unknown form");
  }
  if ((form & IS_NOT_ACTIVE) === 0) {
    if ((form & NAMES_ITS_TARGET) !== 0) {
      reader.unsigned();
    }
    readConstant(reader);
  }
  return form;
}

/** Returns the number of its elements. */
function readElementSegment(reader: ByteReader): number {
  const form = readSegmentHead(reader, LAST_ELEMENT_FORM);
  const statesItsType = (form & (IS_NOT_ACTIVE | NAMES_ITS_TARGET)) !== 0;
  if ((form & HOLDS_EXPRESSIONS) !== 0) {
    if (statesItsType) {
      readValueType(reader);
    }
    return reader.vector(readConstant).length;
  }
  if (statesItsType) {
    reader.byte();
  }
  return reader.vector(() => reader.unsigned()).length;
}

function readDataSegment(reader: ByteReader): void {
  readSegmentHead(reader, LAST_DATA_FORM);
  reader.sized();
}

export function countGlobals({ global }: Sections): number {
  return readEntries(global, readGlobal).length;
}

export function checkSegments({ element, data }: Sections): void {
  const elements = readEntries(element, readElementSegment).reduce((sum, more) => sum + more, 0);
  requireAtMost(COMPILE_CAPS.sectionEntries, elements, "elements in its segments");
  readEntries(data, readDataSegment);
}
