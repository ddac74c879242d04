import { cpSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { INSTALLATION_ROOT } from "../engine/installation.ts";

/** Stands in for `npm install`: every project below `parent` finds this repository's compilers. */
function lendCompilers(parent: string): void {
  const link = join(parent, "node_modules");
  if (!existsSync(link)) {
    symlinkSync(join(INSTALLATION_ROOT, "node_modules"), link, "junction");
  }
}

/** A copy of a Cortex example's source in `parent`, ready to be built. */
export function copyExample(parent: string, name: "starter" | "starter-native"): string {
  const folder = join(parent, name);
  const filter = (path: string) => !/[\\/](node_modules|plugin\.(wasm|mjs))$/.test(path);
  cpSync(join(INSTALLATION_ROOT, "examples/cortex", name), folder, { recursive: true, filter });
  lendCompilers(parent);
  return folder;
}
