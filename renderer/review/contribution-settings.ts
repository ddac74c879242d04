import { commandLine } from "../../shared/command-line.ts";
import type { AgentContribution, McpContribution } from "../../shared/extension.ts";
import { type HookContribution, handlerFacts } from "../../shared/hook.ts";
import type { LocalTool, ToolHook } from "../../shared/local-tool.ts";
import { templateLine } from "../../shared/local-tool-text.ts";
import type { CommandArgument, ProgramCommand, ProgramHook } from "../../shared/program.ts";
import { count } from "../../shared/wording.ts";

/** A labelled setting, as the manifest wrote it. */
export interface Setting {
  label: string;
  values: string[];
}

function given(settings: Record<string, string | string[] | undefined>): Setting[] {
  return Object.entries(settings)
    .map(([label, value = []]) => ({ label, values: [value].flat() }))
    .filter(({ values }) => values.length > 0);
}

function pairs(record: Record<string, string>, separator: string): string[] {
  return Object.entries(record).map((pair) => pair.join(separator));
}

export function serverSettings({ transport, credentials }: McpContribution): Setting[] {
  const names = credentials.map(({ name }) => name);
  if (transport.type === "stdio") {
    return given({
      Command: commandLine([transport.command, ...transport.args]),
      "Starts in": transport.cwd,
      Environment: pairs(transport.env ?? {}, "="),
      Credentials: names,
    });
  }
  return given({
    [`URL (${transport.type.toUpperCase()})`]: transport.url,
    Headers: pairs(transport.headers, ": "),
    Credentials: names,
  });
}

function argumentLine(argument: CommandArgument): string {
  const { name, type, required, description } = argument;
  const fallback = argument.default === undefined ? [] : [`default “${argument.default}”`];
  const terms = [type, required ? "required" : "optional", ...fallback].join(", ");
  return description ? `${name} (${terms}): ${description}` : `${name} (${terms})`;
}

export function commandSettings({ aliases, usage, args, category }: ProgramCommand): Setting[] {
  return given({
    Aliases: aliases,
    Usage: usage,
    Arguments: args.map(argumentLine),
    Category: category,
  });
}

export function programHookSettings(hook: ProgramHook): Setting[] {
  return given({
    Event: hook.hookType,
    Matches: hook.pattern,
    Priority: `${hook.priority} (lower runs first)`,
    Function: hook.handler,
  });
}

export function hookSettings(hook: HookContribution): Setting[] {
  const { event, matcher, timeoutSeconds } = hook;
  return given({
    Event: event,
    Matches: matcher,
    "Only if": hook.if,
    ...handlerFacts(hook),
    Timeout: timeoutSeconds === undefined ? undefined : count(timeoutSeconds, "second"),
  });
}

export function agentSettings({ targets, fallbackSkill }: AgentContribution): Setting[] {
  return given({ "Only for": targets, "Fallback skill": fallbackSkill });
}

export function localToolSettings(tool: LocalTool): Setting[] {
  const { runtime, runtimeVersion, inputs, env, platforms } = tool;
  return given({
    Command: templateLine(tool),
    Runtime: runtimeVersion ? `${runtime} ${runtimeVersion} (version not checked)` : runtime,
    "Starts in": tool.root,
    Inputs: inputs.map(
      ({ name, type, required }) => `${name} (${type}, ${required ? "required" : "optional"})`,
    ),
    Files: [tool.entry, ...tool.files],
    Environment: env.length > 0 ? env : "None of yours",
    Platforms: platforms,
    "Claims, not enforced": tool.capabilities,
  });
}

const FAILURE_POLICIES: Record<ToolHook["failurePolicy"], string> = {
  report: "The failure is reported",
  fail_open: "The event goes ahead",
  fail_closed: "The event is blocked",
};

export function toolHookSettings(hook: ToolHook): Setting[] {
  return given({
    Event: `${hook.subject}, ${hook.phase}`,
    Matches: hook.toolNames,
    Effect: hook.effect,
    Runs: `tool:${hook.tool}`,
    Inputs: hook.bindings.map(({ input, field }) => `${input} = ${field}`),
    Timeout: count(hook.timeoutMs / 1000, "second"),
    "If it fails": `${FAILURE_POLICIES[hook.failurePolicy]} (${hook.failurePolicy})`,
    "Errors go to": hook.errorVisibility === "user" ? "You" : "You and the model",
  });
}
