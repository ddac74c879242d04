import { onTestFinished } from "vitest";
import type { SandboxedProgram } from "../../shared/program.ts";
import { joinSections, splitSections, withEntries } from "../engine/base/wasm/meter/sections.ts";
import { ByteWriter } from "../engine/base/wasm/meter/writer.ts";
import type { GuestRequest } from "../engine/runtime/programs/guest.ts";
import { SandboxedInstance } from "../engine/runtime/wasm/guest/instance.ts";
import { startSandbox } from "../engine/runtime/wasm/start.ts";
import { wat } from "./wasm.ts";

export const PROGRAM = {
  type: "wasm",
  entry: "plugin.wasm",
  memoryPages: 256,
  timeoutMs: 30_000,
  wasi: [],
  mayNotify: false,
};

export interface GuestText {
  /** The instructions of `cmd_run`, which leave its status. */
  run?: string;
  imports?: string;
  fields?: string;
  memory?: string;
}

/** A module with all that the ABI asks for. `$answer` sets a result whose data is an i32. */
export function guestModule(text: GuestText = {}) {
  const { run = "(call $answer (i32.const 7))", imports = "", fields = "", memory = "1" } = text;
  return wat(`(module
    (import "cortex" "input_len" (func $input_len (result i32)))
    (import "cortex" "read_input" (func $read_input (param i32 i32) (result i32)))
    (import "cortex" "set_result" (func $set_result (param i32 i32) (result i32)))
    (import "cortex" "log" (func $log (param i32 i32 i32)))
    ${imports}
    (memory (export "memory") ${memory})
    (func (export "init") (export "shutdown") (result i32) i32.const 0)
    (func (export "cmd_run") (result i32) (local $n i32) ${run})
    (data $blank "{\\"data\\":           }")
    (func $answer (param $value i32) (result i32) (local $at i32) (local $rest i32)
      (memory.init $blank (i32.const 60000) (i32.const 0) (i32.const 20))
      (local.set $at (i32.const 60018))
      (local.set $rest (select (local.get $value) (i32.sub (i32.const 0) (local.get $value))
        (i32.ge_s (local.get $value) (i32.const 0))))
      (loop $digits
        (i32.store8 (local.get $at) (i32.add (i32.const 48) (i32.rem_u (local.get $rest) (i32.const 10))))
        (local.set $at (i32.sub (local.get $at) (i32.const 1)))
        (br_if $digits (local.tee $rest (i32.div_u (local.get $rest) (i32.const 10)))))
      (if (i32.lt_s (local.get $value) (i32.const 0)) (then (i32.store8 (local.get $at) (i32.const 45))))
      (call $set_result (i32.const 60000) (i32.const 20)))
    ${fields})`);
}

export function request(given: Partial<GuestRequest> = {}): GuestRequest {
  const unknown = { session_id: null, message_id: null, agent: null, model: null };
  const context = { ...unknown, plugin_id: "tally", cwd: "/project", extra: {} };
  return { method: "command", handler: "cmd_run", input: [], context, ...given };
}

/** What the guest process holds, but in this process. */
export async function loadHere(text: GuestText, limits: Partial<SandboxedProgram> = {}) {
  const module = Buffer.from(await guestModule(text)).toString("base64");
  const lines: string[] = [];
  const load = { ...PROGRAM, ...limits, module };
  const instance = new SandboxedInstance(load, (line) => lines.push(line));
  return { lines, call: (given?: Partial<GuestRequest>) => instance.call(request(given)) };
}

/** A real guest process, which ends with the test. */
export async function startModule(module: Uint8Array, limits = {}, plugin = "tally") {
  const lines: string[] = [];
  const program = { ...PROGRAM, ...limits };
  const guest = await startSandbox(module, program, (line) => lines.push(line), plugin);
  onTestFinished(() => guest.stop());
  return { guest, lines };
}

export function repeated(bytes: number[], times: number): number[] {
  return Array.from({ length: times }, () => bytes).flat();
}

/** A function's body as bytes, for what text cannot say or says too slowly. */
export function rawBody(code: number[], locals = 0, localType = 0x7f): Uint8Array {
  return new ByteWriter().byte(1).unsigned(locals).byte(localType).bytes(code).byte(0x0b).finish();
}

/** Adds functions of the module's first type. */
export function withBodies(module: Uint8Array, bodies: Uint8Array[]): Uint8Array {
  const sections = splitSections(module);
  const types = bodies.map(() => Uint8Array.of(0));
  const sized = bodies.map((body) => new ByteWriter().sized(body).finish());
  return joinSections({
    ...sections,
    function: withEntries(sections.function, types),
    code: withEntries(sections.code, sized),
  });
}
