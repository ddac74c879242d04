import type { Fault } from "../../base/config/fault.ts";
import { quoteName } from "../../base/config/problem.ts";
import type { ReadContext } from "../reader.ts";
import type { CortexManifest } from "./manifest-schema.ts";

/** What is valid, and probably not what the author meant. */
export function* warningsOf(manifest: CortexManifest, context: ReadContext): Iterable<Fault> {
  const { plugin, wasm = {}, hooks = [] } = manifest;
  if (context.inPlace && context.folderName !== plugin.id) {
    yield {
      path: ["plugin", "id"],
      message: `The id is ${quoteName(plugin.id)}, but the folder is named ${quoteName(context.folderName)}.`,
      fix: "Give both one name. In a plugins folder, a plugin goes by the name of its folder.",
    };
  }
  if (wasm.wasi_enabled === false && wasm.wasi_caps?.length) {
    yield {
      path: ["wasm", "wasi_caps"],
      message: "These have no effect, because wasi_enabled is false.",
      fix: "Remove them, or set wasi_enabled = true.",
    };
  }
  for (const [index, { hook_type, pattern = "*" }] of hooks.entries()) {
    if (!hook_type.startsWith("tool_") && pattern !== "*" && pattern !== "") {
      yield {
        path: ["hooks", index, "pattern"],
        message: `This hook never runs: a pattern matches a tool's name, and ${hook_type} has no tool.`,
        fix: "Remove the pattern.",
      };
    }
  }
}
