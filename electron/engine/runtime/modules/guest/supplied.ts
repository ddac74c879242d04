import * as effect from "effect";
import { hostImport, type SDK_IMPORTS } from "../../../../../shared/modules.ts";
import { SandboxIO, ToolProgress } from "./sandbox.ts";
import { Section } from "./sections.ts";
import { Tool } from "./tool-builders.ts";
import { closed, unsupported } from "./unsupported.ts";

const Plugin = closed("Plugin", { define: (definition: unknown): unknown => definition });

const SDK: Record<(typeof SDK_IMPORTS)[number], object> = {
  "@codeworksh/plugin": { Plugin, Tool, Section, ToolProgress },
  "@codeworksh/plugin/sandbox": { SandboxIO },
};

const SUPPLIED = new Map<string, unknown>([
  ...Object.entries(SDK),
  ["effect", effect],
  ...Object.entries(effect).map(([name, module]): [string, unknown] => [`effect/${name}`, module]),
]);

/** Undefined for an import that is not the host's to give. A plugin's own copy is never used. */
export function suppliedModule(specifier: string): unknown {
  if (hostImport(specifier) === undefined) {
    return undefined;
  }
  if (!SUPPLIED.has(specifier)) {
    throw unsupported(`Importing ${specifier}`);
  }
  return SUPPLIED.get(specifier);
}
