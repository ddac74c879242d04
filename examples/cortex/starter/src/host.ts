import { input_len, log, read_input, set_result } from "./cortex";
import { Json } from "./json";

const LEVEL_ERROR = 4;

function utf8(text: string): ArrayBuffer {
  return String.UTF8.encode(text, false, String.UTF8.ErrorMode.REPLACE);
}

/** The call in progress: `{ protocol, input, context }`. */
export function request(): Json {
  const bytes = new ArrayBuffer(input_len());
  read_input(changetype<usize>(bytes), bytes.byteLength);
  return new Json(bytes, 0);
}

/** Sets the result, from JSON text, and returns the status for a handler to return. */
export function answer(data: string): i32 {
  const bytes = utf8(`{"data":${data}}`);
  return set_result(changetype<usize>(bytes), bytes.byteLength);
}

/** Stands in for AssemblyScript's `abort`, which the host lacks. asconfig.json names it. */
export function fail(message: string | null, file: string | null, line: u32, column: u32): void {
  const bytes = utf8(`${message ? message : "Failed"} at ${file ? file : "?"}:${line}:${column}`);
  log(LEVEL_ERROR, changetype<usize>(bytes), bytes.byteLength);
  unreachable();
}
