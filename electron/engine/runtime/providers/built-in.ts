import { isDeepStrictEqual } from "node:util";
import type { CallToolResult } from "@modelcontextprotocol/client";
import type { BuiltInTool, ExtensionRef, ToolContribution } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import type { ToolDefinition } from "../../../../shared/runtime.ts";
import { builtInNames } from "../../agents/tool-names.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Sealed } from "../../trust/approved.ts";
import type { Policy } from "../../trust/policy/policy.ts";
import { asToolUse, noneNamed, REPLY, subjectOf, type ToolInput } from "../calls.ts";
import type { Call } from "../gate.ts";
import { assertSwitchedOn, isSwitchedOn } from "../modules/built-ins.ts";
import type { Runtime } from "../runtime.ts";
import { builtInTool } from "../tools/built-in.ts";
import type { PreparedCall } from "../tools/tool.ts";
import type { Prepare, ToolProvider } from "./provider.ts";

function aliasesOf({ content }: Sealed): ToolContribution[] {
  return content.extension.contributions.filter((contribution) => contribution.kind === "tool");
}

export function builtInCall(
  subject: Call<unknown>["subject"],
  target: BuiltInTool,
  input: ToolInput,
  { caller, policy }: { caller: Workspace; policy: Policy },
): Omit<Call<CallToolResult>, "again"> {
  let prepared: PreparedCall;
  try {
    prepared = builtInTool(target).prepare(input, caller, policy);
  } catch (error) {
    throw error instanceof Refusal ? error.about(subject) : error;
  }
  const { operation, warnings = [] } = prepared;

  // A walk reads what is allowed outright, and what the yes to its own folder covers.
  function mayRead(path: string): boolean {
    const { verdict, rule } = policy.decide({ type: "read", path });
    return (
      verdict === "allow" ||
      (verdict === "ask" && isDeepStrictEqual(rule, policy.decide(operation).rule))
    );
  }

  return {
    subject,
    operation,
    detail: () => [...warnings, `${target} ${JSON.stringify(input, null, 2)}`].join("\n"),
    run: async (signal) => ({
      content: [{ type: "text", text: await prepared.run(signal, mayRead) }],
    }),
  };
}

export function aliasCall({ kind, id }: ExtensionRef, alias: string): Prepare {
  return async function prepare(runtime: Runtime, input: ToolInput): Promise<Call<CallToolResult>> {
    const sealed = await runtime.served.require({ kind, id });
    const target = aliasesOf(sealed).find(({ name }) => name === alias)?.target;
    if (target === undefined) {
      throw noneNamed(sealed, "tool", alias);
    }
    await assertSwitchedOn(runtime.caller, target);
    const use = { parts: [sealed.id, alias], otherNames: builtInNames(target), input };
    return {
      ...builtInCall(subjectOf(sealed, alias), target, input, runtime),
      ...asToolUse(REPLY, use, (other) => prepare(runtime, other)),
    };
  };
}

function definitionOf({ name, description, target }: ToolContribution): ToolDefinition {
  const tool = builtInTool(target);
  return {
    name,
    description: `${description}\n\n${tool.description}`.trim(),
    inputSchema: { ...tool.inputSchema },
    annotations: { readOnlyHint: tool.readOnly },
  };
}

/** Built-in tools, under the names that plugins give them. */
export const aliasProvider: ToolProvider = {
  list: async (served, runtime) => {
    const isOn = await isSwitchedOn(runtime.caller);
    return served.flatMap((sealed) =>
      aliasesOf(sealed).map((alias) => ({
        kind: "alias",
        parts: [sealed.id, alias.name],
        definition: isOn(alias.target) ? definitionOf(alias) : undefined,
        prepare: aliasCall(sealed, alias.name),
      })),
    );
  },
  find: (sealed, name) =>
    aliasesOf(sealed).some((alias) => alias.name === name)
      ? { type: "reply", prepare: aliasCall(sealed, name) }
      : undefined,
};
