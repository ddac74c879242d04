import type { Failure } from "./failure.ts";
import type { ToolDefinition } from "./runtime.ts";

/** What the host gives every module, so that none of it is looked for in a snapshot. */
export const SDK_IMPORTS = ["@codeworksh/plugin", "@codeworksh/plugin/sandbox"] as const;

const HOST_PACKAGE = /^(effect|@codeworksh\/[^/]+)(\/|$)/;
/** The package itself, and the modules that it exports by name, such as `effect/Schema`. */
const EFFECT_IMPORT = /^effect(\/[A-Z]\w*)?$/;

/** Whether an import belongs to the host: supplied, refused by name, or (undefined) neither. */
export function hostImport(specifier: string): "supplied" | "unsupported" | undefined {
  if (!HOST_PACKAGE.test(specifier)) {
    return undefined;
  }
  const isSdk = SDK_IMPORTS.some((each) => each === specifier);
  return isSdk || EFFECT_IMPORT.test(specifier) ? "supplied" : "unsupported";
}

/** What one plugin's module came to, once the caller's whole set had been set up. */
export type ModuleReport =
  | {
      state: "running";
      /** The id and kind that the module gives itself. */
      moduleId: string;
      kind: "tool" | "prompt";
      /** Its own, by their bare names, as later plugins left them. */
      tools: ToolDefinition[];
      /** The whole set's, as the gateway serves it. */
      prompt: string;
    }
  | { state: "off"; reason: string }
  | { state: "failed"; error: Failure };
