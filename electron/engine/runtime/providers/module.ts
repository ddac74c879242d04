import type { BuiltInTool } from "../../../../shared/extension.ts";
import type { ModuleSet } from "../modules/modules.ts";
import { definitionOf, nameableOf } from "../modules/offer.ts";
import { moduleOf } from "../modules/plan.ts";
import type { Runtime } from "../runtime.ts";
import {
  type Prepare,
  START_GRACE_MS,
  settlesWithin,
  type ToolEvents,
  type ToolProvider,
  warnOf,
} from "./provider.ts";

/** The calls are loaded on first use, with all that relays a module's wishes. */
function moduleCall(id: string | undefined, tool: string): Prepare {
  return async ({ modules, by }, input) => {
    const { moduleToolCall, switchedOnCall } = await import("../modules/calls.ts");
    return id === undefined
      ? switchedOnCall(modules, tool as BuiltInTool, input)
      : moduleToolCall(modules, { kind: "plugin", id }, tool, input, by);
  };
}

/** A set that fails offers nothing, and affects nothing else of the gateway's. */
export async function modulesIfUp(
  { modules }: Runtime,
  events: ToolEvents,
): Promise<ModuleSet | undefined> {
  const starting = modules.current().catch((error: unknown) => {
    warnOf(events, error);
    return undefined;
  });
  if (await settlesWithin(START_GRACE_MS, starting)) {
    return starting;
  }
  void starting.then(events.onChange);
  return undefined;
}

/** What the caller's CodeWork modules register, and the built-in tools that are switched on. */
export const moduleProvider: ToolProvider = {
  list: async (_served, runtime, events) => {
    const tools = (await modulesIfUp(runtime, events))?.registered.tools ?? [];
    return tools.map((tool) => ({
      ...nameableOf(tool),
      definition: definitionOf(tool),
      prepare: moduleCall(tool.owner, tool.name),
    }));
  },
  guess: (sealed, name) =>
    moduleOf(sealed) && { type: "reply", isOwnCode: true, prepare: moduleCall(sealed.id, name) },
  unlisted: async (sealed, name) => moduleOf(sealed) && moduleCall(sealed.id, name),
  operation: (sealed, name) =>
    moduleOf(sealed) && {
      type: "program",
      extension: sealed.id,
      name,
      sandboxed: false,
      by: "agent",
    },
};
