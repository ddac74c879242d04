import { isUtf8 } from "node:buffer";
import { ifJson } from "../../../base/config/if-json.ts";
import { MAX_MESSAGE_BYTES } from "../../programs/guest.ts";
import { isResult } from "../../programs/result.ts";
import type { Call, HostFunction } from "./call.ts";

const OK = 0;
const OUT_OF_BOUNDS = -1;
const NOT_A_RESULT = -2;
const LOG_LEVELS = ["trace", "debug", "info", "warn", "error"];

function readInput({ machine, input }: Call, pointer: number, capacity: number): number {
  const target = capacity >= input.length ? machine.view(pointer, input.length) : undefined;
  return target === undefined ? OUT_OF_BOUNDS : input.copy(target);
}

function parseJson(bytes: Buffer): unknown {
  return isUtf8(bytes) ? ifJson(bytes.toString()) : undefined;
}

function setResult(call: Call, pointer: number, length: number): number {
  const bytes = length <= MAX_MESSAGE_BYTES ? call.machine.view(pointer, length) : undefined;
  if (bytes === undefined) {
    return OUT_OF_BOUNDS;
  }
  const value = parseJson(bytes);
  if (!isResult(value)) {
    return NOT_A_RESULT;
  }
  call.result = value;
  return OK;
}

function log(call: Call, level: number, pointer: number, length: number): undefined {
  const bytes = call.machine.view(pointer, length);
  if (bytes !== undefined) {
    const stream = LOG_LEVELS[level] ?? "info";
    call.print(stream, bytes);
    call.endLine(stream);
  }
}

/** The guest ABI's own imports. */
export const HOST_FUNCTIONS: Map<string, HostFunction> = new Map<string, HostFunction>([
  ["input_len", ({ input }) => input.length],
  ["read_input", readInput],
  ["set_result", setResult],
  ["log", log],
]);
