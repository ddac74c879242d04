import { cpSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { type Files, packageFolder, scratchFolder } from "./scratch.ts";
import { skillText } from "./workspace.ts";

type Table = Record<string, unknown>;

export interface DaloPlugin {
  /** By reference, such as `{ "skill:review": "required" }`. */
  members?: Record<string, string>;
  /** By reference, such as `{ "plugin:base": "optional" }`. */
  requires?: Record<string, string>;
  /** Each is laid over `daloTool`'s fields. */
  tools?: Table[];
  /** Each is laid over `daloHook`'s fields. */
  hooks?: Table[];
  /** Laid over `[plugin]`. */
  plugin?: Table;
  /** Laid over the top level. */
  top?: Table;
  /** In the plugin's folder. With any tool, `tool.mjs` is there and abstains. */
  files?: Files;
}

export function daloTool(fields: Table = {}): Table {
  const usual = { id: "detector", entry: "tool.mjs", runtime: "node", argv: [] };
  return { schema_version: 1, ...usual, cwd: "tool_root", availability: "required", ...fields };
}

/** By default, a guard on every tool call that runs the tool `detector`. */
export function daloHook(fields: Table = {}): Table {
  return {
    schema_version: 1,
    id: "guard",
    tool: "detector",
    subject: "tool_call",
    phase: "before",
    effect: "allow_deny",
    requirement: "required",
    timeout_ms: 10_000,
    failure_policy: "fail_closed",
    retry: "never",
    error_visibility: "model_and_user",
    blocking_scope: "matched_event",
    ...fields,
  };
}

function references(byRef: Record<string, string> = {}) {
  return Object.entries(byRef).map(([ref, requirement]) => ({ ref, requirement }));
}

export function daloManifest(name: string, options: DaloPlugin = {}): string {
  const { members, requires, tools, hooks, plugin, top } = options;
  const lists = { members: references(members), requires: references(requires) };
  return stringify({
    schema_version: 1,
    plugin: { name, description: `About ${name}.`, ...lists, ...plugin },
    tool: tools?.map(daloTool),
    hook: hooks?.map(daloHook),
    ...top,
  });
}

export function agentText(name: string, more = "tools:\n  allow: [read-files]\n") {
  return `---\nschema_version: 1\nname: ${name}\ndescription: About ${name}.\n${more}---\nCheck the work.\n`;
}

function memberFile(ref: string): [string, string][] {
  const [kind, name = "", ...rest] = ref.split(":");
  const files: Record<string, [string, string]> = {
    skill: [`skills/${name}/SKILL.md`, skillText(name)],
    agent: [`agents/${name}/AGENT.md`, agentText(name)],
    instruction: [`instructions/${name}.md`, `Follow ${name}.\n`],
  };
  const file = files[kind ?? ""];
  return file && rest.length === 0 ? [file] : [];
}

/** The source `company`, with a file for each member. `files` adds to them or replaces them. */
export function daloFiles(plugins: Record<string, DaloPlugin>, files: Files = {}): Files {
  const written = Object.entries(plugins).flatMap(([name, plugin]) => {
    const own: Files = {
      "PLUGIN.toml": daloManifest(name, plugin),
      ...(plugin.tools && { "tool.mjs": 'console.log(\'{"kind":"abstain"}\');\n' }),
      ...plugin.files,
    };
    return [
      ...Object.entries(own).map(([path, content]) => [`plugins/${name}/${path}`, content]),
      ...Object.keys(plugin.members ?? {}).flatMap(memberFile),
    ];
  });
  return { "dalo.toml": '[source]\nid = "company"\n', ...Object.fromEntries(written), ...files };
}

/** A scratch source. Import a plugin from `join(source, "plugins", name)`. */
export function daloSource(plugins: Record<string, DaloPlugin>, files: Files = {}): string {
  return packageFolder("source", daloFiles(plugins, files));
}

/** A scratch copy of `examples/dalo`. */
export function daloExample(): string {
  const folder = join(scratchFolder(), "dalo");
  cpSync(join(import.meta.dirname, "../../examples/dalo"), folder, { recursive: true });
  return folder;
}
