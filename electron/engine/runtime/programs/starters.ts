import type { CompiledProgram, Program } from "../../../../shared/program.ts";
import type { Approved, Runnable } from "../../trust/approved.ts";
import type { Guest, GuestLog } from "./guest.ts";

type Starter<Type> = (
  runnable: Approved<Runnable>,
  program: Extract<Program, { type: Type }>,
  log: GuestLog,
  signal?: AbortSignal,
) => Promise<Guest>;

function entryBytes({ sealed, program }: Approved<Runnable>): Uint8Array {
  const file = sealed.content.snapshot.files.get(program.entry);
  if (file === undefined) {
    throw new Error(`${sealed.id} was read as valid without ${program.entry}.`);
  }
  return file.bytes;
}

const STARTERS: { [Type in CompiledProgram["type"]]: Starter<Type> } = {
  async wasm(runnable, program, log) {
    const { startSandbox } = await import("../wasm/start.ts");
    return startSandbox(entryBytes(runnable), program, log, runnable.sealed.folder);
  },
  async node(runnable, _program, log, signal) {
    const { startNative } = await import("./native.ts");
    return startNative(runnable, entryBytes(runnable), log, signal);
  },
};

export function startGuest(
  runnable: Approved<Runnable>,
  log: GuestLog,
  signal?: AbortSignal,
): Promise<Guest> {
  const { program } = runnable;
  if (program.type === "module") {
    throw new Error(`${runnable.sealed.id} has no process of its own.`);
  }
  const start = STARTERS[program.type] as Starter<CompiledProgram["type"]>;
  return start(runnable, program, log, signal);
}
