/** The little of WASI preview 1 that a manifest can declare. It reaches no file, socket or variable. */
import type { WasiCapability } from "../../../../../shared/program.ts";
import type { Call, HostFunction } from "./call.ts";

const ERRNO = { success: 0, fault: 21, invalid: 28, notCapable: 76 } as const;

const STREAMS = new Map<number, WasiCapability>([
  [1, "stdout"],
  [2, "stderr"],
]);

/** A pointer and a length. */
const VECTOR_BYTES = 8;
const MAX_VECTORS = 1024;

/** In whole milliseconds, since a finer clock helps to time the processor's caches. */
const CLOCKS = new Map<number, () => number>([
  [0, () => Date.now()],
  [1, () => Math.floor(process.uptime() * 1000)],
]);
const NANOSECONDS_PER_TICK = 1_000_000n;

export const notCapable: HostFunction = () => ERRNO.notCapable;

function write(call: Call, stream: string, list: number, count: number, written: number): number {
  if (count >>> 0 > MAX_VECTORS) {
    return ERRNO.invalid;
  }
  const vectors = call.machine.view(list, count * VECTOR_BYTES);
  const answer = call.machine.view(written, 4);
  if (vectors === undefined || answer === undefined) {
    return ERRNO.fault;
  }
  let total = 0;
  for (let at = 0; at < vectors.length; at += VECTOR_BYTES) {
    const length = vectors.readUInt32LE(at + 4);
    if (length === 0) {
      continue;
    }
    const bytes = call.machine.view(vectors.readUInt32LE(at), length);
    if (bytes === undefined) {
      return ERRNO.fault;
    }
    call.print(stream, bytes);
    total += length;
  }
  answer.writeUInt32LE(total);
  return ERRNO.success;
}

function answerTicks({ machine }: Call, ticks: number | undefined, pointer: number): number {
  if (ticks === undefined) {
    return ERRNO.invalid;
  }
  const answer = machine.view(pointer, 8);
  answer?.writeBigUInt64LE(BigInt(ticks) * NANOSECONDS_PER_TICK);
  return answer === undefined ? ERRNO.fault : ERRNO.success;
}

/** What is not in this map is `notCapable`. */
export function wasiFunctions(declared: WasiCapability[]): Map<string, HostFunction> {
  const functions = new Map<string, HostFunction>();
  functions.set("proc_exit", ({ machine }, status) => machine.halt(`exited with status ${status}`));
  functions.set("fd_write", (call, descriptor, list, count, written) => {
    const stream = STREAMS.get(descriptor);
    const isDeclared = stream !== undefined && declared.includes(stream);
    return isDeclared ? write(call, stream, list, count, written) : ERRNO.notCapable;
  });
  if (declared.includes("clocks")) {
    functions.set("clock_res_get", (call, clock, pointer) =>
      answerTicks(call, CLOCKS.has(clock) ? 1 : undefined, pointer),
    );
    functions.set("clock_time_get", (call, clock, _precision, pointer) =>
      answerTicks(call, CLOCKS.get(clock)?.(), pointer),
    );
  }
  return functions;
}
