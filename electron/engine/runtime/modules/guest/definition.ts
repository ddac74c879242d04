import { unsupported } from "./unsupported.ts";

const ID = /^[a-z0-9][a-z0-9-]*(\.[a-z0-9][a-z0-9-]*){2}$/;
const RESERVED_PREFIX = "codework.";

/** A module's default export. */
export interface PluginDefinition {
  id: string;
  kind: "tool" | "prompt";
  optIn?: boolean;
  setup(context: object, options: object): unknown;
}

export function checkDefinition(exported: unknown): PluginDefinition {
  if (typeof exported !== "object" || exported === null) {
    throw new Error("Its default export is not a plugin. Export what Plugin.define returns.");
  }
  const { id, kind, setup, events } = exported as Record<string, unknown>;
  if (typeof id !== "string" || !ID.test(id)) {
    throw new Error(`Its id, ${id}, must be three lower-case parts, such as acme.tool.proc.`);
  }
  if (id.startsWith(RESERVED_PREFIX)) {
    throw new Error(`Its id is ${id}, and ${RESERVED_PREFIX} is reserved for the built-ins.`);
  }
  if (kind !== "tool" && kind !== "prompt") {
    throw unsupported(`The kind ${kind}`);
  }
  if (Object.keys(events ?? {}).length > 0) {
    throw unsupported("Defining events");
  }
  if (typeof setup !== "function") {
    throw new Error(`${id} has no setup function.`);
  }
  return exported as PluginDefinition;
}
