import { StringDecoder } from "node:string_decoder";
import { CEILINGS } from "../../../../../shared/program.ts";
import type { GuestLog } from "../../programs/guest.ts";
import { MAX_LOG_LINE_LENGTH } from "../../programs/wire.ts";
import { type LineSplitter, splitLines } from "../../servers/lines.ts";
import type { Machine } from "./machine.ts";

/** More than the host shows, so that it can say that some were left out. */
const MAX_LINES_SENT = 2000;

interface Stream {
  decoder: StringDecoder;
  lines: LineSplitter;
}

/** Returns an i32, or nothing. An i64 argument arrives as a bigint, and none is ever used. */
export type HostFunction = (call: Call, ...args: number[]) => number | undefined;

/** What lasts for one call of an export: its input, its result and what it prints. */
export class Call {
  readonly machine: Machine;
  readonly input: Buffer;
  result: unknown;
  readonly #log: GuestLog;
  readonly #streams = new Map<string, Stream>();
  #bytesPrinted = 0;
  #linesSent = 0;

  constructor(machine: Machine, input: Buffer, log: GuestLog) {
    this.machine = machine;
    this.input = input;
    this.#log = log;
  }

  /** Logs each whole line under the name of its stream. */
  print(name: string, bytes: Buffer): void {
    this.#bytesPrinted += bytes.length;
    if (this.#bytesPrinted > CEILINGS.outputBytesPerCall) {
      this.machine.halt("printed more than 1 MiB");
    }
    const { decoder, lines } = this.#stream(name);
    lines.write(decoder.write(bytes));
  }

  endLine(name: string): void {
    const { decoder, lines } = this.#stream(name);
    lines.write(`${decoder.end()}\n`);
  }

  endAllLines(): void {
    for (const name of this.#streams.keys()) {
      this.endLine(name);
    }
  }

  #stream(name: string): Stream {
    const stream = this.#streams.get(name) ?? {
      decoder: new StringDecoder(),
      lines: splitLines(MAX_LOG_LINE_LENGTH, (line) => this.#send(name, line)),
    };
    this.#streams.set(name, stream);
    return stream;
  }

  #send(name: string, line: string): void {
    if (line !== "" && this.#linesSent < MAX_LINES_SENT) {
      this.#linesSent += 1;
      this.#log(`${name}: ${line}`);
    }
  }
}
