import type {
  CompiledProgram,
  ProgramCommand,
  ProgramHook,
  ProgramTool,
} from "../../../../shared/program.ts";
import { HOOK_POINTS } from "./hook-types.ts";
import type { CortexManifest } from "./manifest-schema.ts";

export const DEFAULT_ENTRY = "plugin.wasm";

const TIMEOUT_MS = 30_000;
const MEMORY_PAGES = 256;
const PRIORITY = 100;

export function programOf({
  runtime = {},
  wasm = {},
  permissions = [],
}: CortexManifest): CompiledProgram {
  const common = {
    entry: (runtime.entrypoint ?? DEFAULT_ENTRY).normalize("NFC"),
    timeoutMs: Math.min(runtime.timeout_ms ?? TIMEOUT_MS, wasm.timeout_ms ?? TIMEOUT_MS),
    mayNotify: permissions.includes("notifications"),
  };
  if (runtime.kind === "node") {
    return { type: "node", ...common };
  }
  const wasi = wasm.wasi_enabled === false ? [] : [...new Set(wasm.wasi_caps)];
  return { type: "wasm", ...common, memoryPages: wasm.memory_pages ?? MEMORY_PAGES, wasi };
}

function handlerOf({ runtime }: CortexManifest, prefix: string, name: string): string {
  return runtime?.kind === "node" ? name : `${prefix}_${name.replaceAll("-", "_")}`;
}

export function commandsOf(manifest: CortexManifest): ProgramCommand[] {
  return (manifest.commands ?? []).map((command) => ({
    kind: "program-command",
    name: command.name,
    handler: handlerOf(manifest, "cmd", command.name),
    description: command.description,
    aliases: command.aliases ?? [],
    usage: command.usage,
    category: command.category,
    hidden: command.hidden ?? false,
    args: (command.args ?? []).map((argument) => ({
      name: argument.name,
      description: argument.description,
      required: argument.required ?? false,
      default: argument.default,
      type: argument.arg_type ?? "string",
    })),
  }));
}

export function toolsOf(manifest: CortexManifest): ProgramTool[] {
  return (manifest.tools ?? []).map(({ name, description, input_schema }) => ({
    kind: "program-tool",
    name,
    handler: handlerOf(manifest, "tool", name),
    description,
    // The parser's tables have no prototype, which validators of JSON Schema expect.
    inputSchema: structuredClone(input_schema),
  }));
}

export function hooksOf({ hooks = [] }: CortexManifest): ProgramHook[] {
  const counts = new Map<string, number>();
  return hooks.map((hook) => {
    const { hook_type: hookType } = hook;
    const number = (counts.get(hookType) ?? 0) + 1;
    counts.set(hookType, number);
    return {
      kind: "program-hook",
      name: number === 1 ? hookType : `${hookType}.${number}`,
      handler: hook.function ?? `hook_${hookType}`,
      hookType,
      point: HOOK_POINTS.find((point) => point === hookType),
      priority: hook.priority ?? PRIORITY,
      pattern: hook.pattern,
    };
  });
}
