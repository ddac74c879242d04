import { commandLine, quoteWord } from "../../../../shared/command-line.ts";
import type { BoundaryDeclaration } from "../../../../shared/extension.ts";
import type { HookEffect, LocalTool, ToolHook } from "../../../../shared/local-tool.ts";
import { EVENTS } from "./events.ts";
import { hookHash, toolHash } from "./hashes.ts";
import type { ManifestHook, ManifestTool } from "./manifest-schema.ts";
import type { Part, Plugin } from "./plugin.ts";
import { inputOf, pathsOf } from "./tool-rules.ts";

const INTERPRETERS: Record<LocalTool["runtime"], string[]> = {
  executable: [],
  python: ["python3"],
  node: ["node"],
};

const POWERS: Record<HookEffect, string> = {
  observe: "sees the event",
  add_context: "can add text to what your agent reads",
  allow_deny: "can block it",
  rewrite_input: "can change its input",
  replace_output: "can replace its result",
  continue_workflow: "can make it go on",
};

const ON_FAILURE: Record<ToolHook["failurePolicy"], string> = {
  report: "a failure is reported",
  fail_open: "a failure lets the event through",
  fail_closed: "a failure blocks the event",
};

function listed(label: string, words: string[]): string[] {
  return words.length === 0 ? [] : [`${label}: ${words.join(", ")}`];
}

function localTool(root: string, tool: ManifestTool): LocalTool {
  const [entry = "", ...files] = pathsOf(tool);
  const { inputs = [], env = [], platforms = [], capabilities = [] } = tool;
  return {
    kind: "local-tool",
    name: tool.id,
    root,
    entry,
    files,
    runtime: tool.runtime,
    runtimeVersion: tool.runtime_version,
    inputs: inputs.map(({ name, type, required = true }) => ({ name, type, required })),
    argv: tool.argv.map((argument) => {
      const input = inputOf(argument);
      return input === undefined ? argument : { input };
    }),
    env,
    platforms: [...new Set(platforms)],
    capabilities: [...new Set(capabilities)],
  };
}

function toolPart({ identity, root, files }: Plugin, tool: ManifestTool): Part {
  const contribution = localTool(root, tool);
  const { runtime, entry, inputs, env, platforms, capabilities } = contribution;
  const typed = inputs.map(
    ({ name, type, required }) => `${name} (${required ? type : `optional ${type}`})`,
  );
  const boundary: BoundaryDeclaration = {
    id: `tool:${tool.id}`,
    kind: "tool",
    summary: "Runs a program when your agent or a hook calls it.",
    details: [
      commandLine([...INTERPRETERS[runtime], entry, ...tool.argv]),
      ...listed("Inputs", typed),
      ...listed("Other files", contribution.files.map(quoteWord)),
      ...listed("Inherits", env.length > 0 ? env : ["no variables"]),
      ...listed("Only on", platforms),
      ...listed("Says that it uses", capabilities),
    ],
    caveat: "The capabilities in its manifest do not limit it.",
    codeIsSealed: true,
    declaration: tool,
    contractHash: toolHash(identity, tool, files),
    files: pathsOf(tool).map((path) => `${root}/${path}`),
    requirement: tool.availability,
  };
  return { contribution, boundary };
}

function hookPart({ identity }: Plugin, hook: ManifestHook, tool: BoundaryDeclaration): Part {
  const { id, subject, phase, effect, bindings = [] } = hook;
  const contribution: ToolHook = {
    kind: "tool-hook",
    name: id,
    tool: hook.tool,
    subject,
    phase,
    effect,
    toolNames: hook.matcher?.tool_names ?? [],
    bindings,
    timeoutMs: hook.timeout_ms,
    failurePolicy: hook.failure_policy,
    errorVisibility: hook.error_visibility,
  };
  const { when } = EVENTS.get(`${subject}/${phase}`) ?? {};
  const boundary: BoundaryDeclaration = {
    id: `hook:${id}`,
    kind: "hook",
    summary: `Runs the tool ${hook.tool}, without asking, ${when}, and ${POWERS[effect]}.`,
    details: [
      `On ${subject}/${phase}, with the effect ${effect}`,
      ...listed("Only for", contribution.toolNames.map(quoteWord)),
      ...bindings.map(({ input, field }) => `Gives ${field} as ${input}`),
      `Within ${hook.timeout_ms} ms, and ${ON_FAILURE[hook.failure_policy]}`,
    ],
    codeIsSealed: true,
    declaration: hook,
    contractHash: hookHash(identity, hook, tool.contractHash as string),
    files: tool.files,
    requirement: hook.requirement,
  };
  return { contribution, boundary };
}

/** The tools, and then the hooks that call them. */
export function programParts(plugin: Plugin): Part[] {
  const { tool = [], hook = [] } = plugin.manifest;
  const tools = new Map(tool.map((each) => [each.id, toolPart(plugin, each)]));
  const hooks = hook.map((each) => hookPart(plugin, each, (tools.get(each.tool) as Part).boundary));
  return [...tools.values(), ...hooks];
}
