import { type Files, packageFolder, writeFiles } from "./scratch.ts";
import { wat } from "./wasm.ts";

export interface CortexPackage {
  id?: string;
  version?: string;
  /** Keys that go above `[plugin]`, such as `permissions = ["notifications"]`. */
  top?: string;
  /** What follows `[plugin]`. By default, the command `sum`. */
  tables?: string;
  /** The text of plugin.wasm. By default, `sum` answers 7. */
  wat?: string;
  /** The text of plugin.mjs, which makes it a package of native code. */
  node?: string;
  files?: Files;
}

const SUM = '[[commands]]\nname = "sum"\ndescription = "Add"\n';

/** A module whose exports each set one fixed result, such as `{ cmd_sum: { data: 7 } }`. */
export function answeringWat(results: Record<string, unknown>): string {
  const parts = Object.entries(results).map(([name, result], index) => {
    const json = Buffer.from(JSON.stringify(result));
    const at = index * 2048;
    return `(data (i32.const ${at}) "${json.toString("hex").replace(/../g, "\\$&")}")
      (func (export "${name}") (result i32) (call $out (i32.const ${at}) (i32.const ${json.length})))`;
  });
  return `(module (import "cortex" "set_result" (func $out (param i32 i32) (result i32)))
    (memory (export "memory") 1)
    (func (export "init") (export "shutdown") (result i32) i32.const 0)
    ${parts.join("\n")})`;
}

export function cortexManifest(options: CortexPackage = {}): string {
  const { id = "tally", version = "0.2.0", top = "", tables = SUM, node } = options;
  const runtime = node === undefined ? "" : '[runtime]\nkind = "node"\nentrypoint = "plugin.mjs"\n';
  return `${top}\n[plugin]\nid = "${id}"\nname = "${id}"\nversion = "${version}"\n${runtime}${tables}`;
}

export async function cortexFiles(options: CortexPackage = {}): Promise<Files> {
  const artifact: Files =
    options.node === undefined
      ? { "plugin.wasm": await wat(options.wat ?? answeringWat({ cmd_sum: { data: 7 } })) }
      : { "plugin.mjs": options.node };
  return { "plugin.toml": cortexManifest(options), ...artifact, ...options.files };
}

export async function writeCortex(folder: string, options: CortexPackage = {}): Promise<string> {
  return writeFiles(folder, await cortexFiles(options));
}

/** A scratch folder, named as the id, that holds the package. */
export async function cortexFolder(options: CortexPackage = {}): Promise<string> {
  return packageFolder(options.id ?? "tally", await cortexFiles(options));
}
