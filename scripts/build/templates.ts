import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parse, stringify } from "smol-toml";
import { compile } from "../../electron/engine/api/authoring/compile.ts";
import type { CompiledProgram } from "../../shared/program.ts";
import { DIST, ROOT } from "../paths.ts";

interface Starter {
  name: string;
  type: CompiledProgram["type"];
  entry: string;
}

const STARTERS: Starter[] = [
  { name: "starter", type: "wasm", entry: "plugin.wasm" },
  { name: "starter-native", type: "node", entry: "plugin.mjs" },
];

const HOOK_REGION = /(?:^\n)?^ *\/\/ #region hooks\n[\s\S]*?#endregion\n/gm;
const REGION_MARK = /^ *\/\/ #(?:end)?region.*\n/gm;
/** What trying an example in place leaves behind. */
const LEFTOVERS = ["node_modules", "package-lock.json"];

function edit(path: string, change: (text: string) => string): void {
  writeFileSync(path, change(readFileSync(path, "utf8")));
}

function withoutHooks(manifest: string): string {
  const { hooks: _hooks, capabilities, ...rest } = parse(manifest);
  const kept = (capabilities as string[]).filter((capability) => capability !== "hooks");
  return stringify({ capabilities: kept, ...rest });
}

async function writeTemplate({ name, type, entry }: Starter, advanced: boolean): Promise<void> {
  const folder = join(DIST, "templates", name, advanced ? "advanced" : "basic");
  const filter = (path: string): boolean => !LEFTOVERS.includes(basename(path));
  cpSync(join(ROOT, "examples", "cortex", name), folder, { recursive: true, filter });
  const unwanted = advanced ? REGION_MARK : HOOK_REGION;
  edit(join(folder, "src", "index.ts"), (source) => source.replace(unwanted, ""));
  if (!advanced) {
    edit(join(folder, "plugin.toml"), withoutHooks);
  }
  writeFileSync(join(folder, entry), await compile(folder, type));
}

/** What `plugseal new` copies: each example, with and without its hooks, built as `build` would. */
export async function writeTemplates(): Promise<void> {
  const variants = STARTERS.flatMap((starter) => [
    writeTemplate(starter, false),
    writeTemplate(starter, true),
  ]);
  await Promise.all(variants);
}
