import { agentName } from "../../../shared/agent-names.ts";
import { commandLine } from "../../../shared/command-line.ts";
import { localToolsOf, toolHooksOf } from "../../../shared/declared-tools.ts";
import type { Extension } from "../../../shared/extension.ts";
import type {
  HookEffect,
  LocalTool,
  ToolHook,
  ToolHookStatus,
  ToolStatus,
} from "../../../shared/local-tool.ts";
import { templateLine } from "../../../shared/local-tool-text.ts";
import { supportByAgent } from "../../engine/api/agents.ts";
import { advice } from "./hints.ts";
import { columns, indented, section } from "./layout.ts";
import { type Line, type Span, styled } from "./terminal.ts";

type Status = ToolStatus | ToolHookStatus;
type Fact = [label: string, value: Span | undefined];

const EFFECTS: Record<HookEffect, Span> = {
  observe: "Only observe",
  add_context: "Add to what the model reads",
  allow_deny: "Deny. Its allow grants nothing",
  rewrite_input: styled("yellow", "Rewrite the call's input. Permission is decided on the result"),
  replace_output: styled("yellow", "Replace the output that the model reads"),
  continue_workflow: "Keep the agent working when it would stop",
};

const AUDIENCES: Record<ToolHook["errorVisibility"], string> = {
  user: "you are told",
  model_and_user: "you and the model are told",
};

function factLines(facts: Fact[]): Line[] {
  return columns(facts.flatMap(([label, value]) => (value ? [[styled("dim", label), value]] : [])));
}

export function toolFactLines(tool: LocalTool): Line[] {
  const { entry, files, inputs, env, platforms, capabilities, runtimeVersion } = tool;
  const typed = inputs.map(
    ({ name, type, required }) => `${name} (${required ? type : `${type}, optional`})`,
  );
  return factLines([
    ["Runs", styled("cyan", templateLine(tool))],
    ["Inputs", typed.join(", ") || "none"],
    ["Files", commandLine([...new Set([entry, ...files])])],
    ["Environment", env.join(", ") || "empty"],
    ["Platforms", platforms.join(", ") || "any"],
    ["Version", runtimeVersion && `${runtimeVersion} (not enforced)`],
    ["Claims", capabilities.length > 0 ? `${capabilities.join(", ")} (not enforced)` : undefined],
  ]);
}

function supportFact([agent, support]: ReturnType<typeof supportByAgent>[number]): Fact {
  const { level, events, note = "" } = support;
  const text =
    level === "unsupported"
      ? styled("yellow", `Does not run. ${note}`)
      : `${events.join(", ")}. ${note}`.trim();
  return [agentName(agent), text];
}

export function hookFactLines(hook: ToolHook): Line[] {
  const { subject, phase, toolNames, bindings, failurePolicy } = hook;
  const bound = bindings.map(({ input, field }) => `${input} = ${field}`);
  const outcome = failurePolicy === "fail_closed" ? "it blocks" : AUDIENCES[hook.errorVisibility];
  return factLines([
    ["Calls", `tool:${hook.tool}, with the whole event on its standard input`],
    ["When", `${subject} ${phase}`],
    ["Matches", subject === "tool_call" ? commandLine(toolNames) || "every tool" : undefined],
    ["It may", EFFECTS[hook.effect]],
    ["Bindings", bound.join(", ") || "none"],
    ["Limit", `${hook.timeoutMs} ms`],
    ["On failure", `${failurePolicy}: ${outcome}`],
    ...supportByAgent(hook).map(supportFact),
  ]);
}

export function stateSpan(state: Status["state"]): Span {
  return styled(state === "ready" ? "green" : "yellow", state);
}

export function stateLines({ identity, state, reason, hash }: Status, facts: Line[]): Line[] {
  return [
    [styled("bold", identity), "  ", stateSpan(state)],
    ...indented([...(reason ? [advice(reason)] : []), ...facts, [styled("dim", "hash "), hash]]),
  ];
}

/** The whole contract of each local tool, and of each hook that calls one. */
export function localToolLines(extension: Pick<Extension, "contributions">): Line[] {
  const entry = (name: string, facts: Line[]): Line[] => [styled("bold", name), ...indented(facts)];
  const tools = localToolsOf(extension).flatMap((tool) => entry(tool.name, toolFactLines(tool)));
  const hooks = toolHooksOf(extension).flatMap((hook) => entry(hook.name, hookFactLines(hook)));
  return [...section("Local tools", tools), ...section("Hooks that call them", hooks)];
}
