import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { CallContext, GuestRequest } from "../guest.ts";

const MAPS = { command: "commands", tool: "tools", hook: "hooks" } as const;

type MapName = (typeof MAPS)[keyof typeof MAPS];

export interface NativeLoad {
  /** From the working folder, which is the sealed copy. */
  entry: string;
  sha256: string;
  /** What the manifest declares. */
  handlers: Record<MapName, string[]>;
}

type Handler = (input: unknown, context: CallContext) => unknown;

/** The default export of a plugin's entrypoint. */
export interface NativePlugin extends Partial<Record<MapName, Record<string, Handler>>> {
  protocol: 1;
  init(context: CallContext): unknown;
  shutdown(context: CallContext): unknown;
}

function mapFault(plugin: NativePlugin, name: MapName, declared: string[]): string | undefined {
  const map = new Map(Object.entries(plugin[name] ?? {}));
  const missing = declared.find((key) => typeof map.get(key) !== "function");
  if (missing !== undefined) {
    return `has no function ${name}.${missing}, which the manifest declares`;
  }
  const extra = [...map.keys()].find((key) => !declared.includes(key));
  return extra === undefined
    ? undefined
    : `has ${name}.${extra}, which the manifest does not declare`;
}

function exportFault(
  plugin: NativePlugin | undefined,
  { handlers }: NativeLoad,
): string | undefined {
  if (plugin?.protocol !== 1) {
    return "must be an object with protocol: 1";
  }
  if (typeof plugin.init !== "function" || typeof plugin.shutdown !== "function") {
    return "must have the functions init and shutdown";
  }
  const faults = Object.values(MAPS).map((name) => mapFault(plugin, name, handlers[name]));
  return faults.find((fault) => fault !== undefined);
}

export async function loadPlugin(load: NativeLoad): Promise<NativePlugin> {
  const file = resolve(load.entry);
  if (createHash("sha256").update(readFileSync(file)).digest("hex") !== load.sha256) {
    throw new Error("Plugin changed after trust was granted.");
  }
  const { default: plugin } = await import(/* @vite-ignore */ pathToFileURL(file).href);
  const fault = exportFault(plugin, load);
  if (fault !== undefined) {
    throw new Error(`The default export of ${load.entry} ${fault}.`);
  }
  return plugin;
}

export async function callPlugin(
  plugin: NativePlugin,
  { method, handler, input, context }: GuestRequest,
): Promise<unknown> {
  if (method === "init" || method === "shutdown") {
    return (await plugin[method](context)) ?? {};
  }
  return plugin[MAPS[method]]?.[handler]?.(input, context);
}
